import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';

/** Open for as long as it is drawn. The browser keeps the focus inside it, and gives it back afterwards. */
export function Dialog({
  title,
  close,
  children,
}: {
  title: string;
  close: () => void;
  children: ReactNode;
}) {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    const opener = document.activeElement;
    dialog?.showModal();
    return () => {
      dialog?.close();
      // What was done in the dialog can have taken away the button that opened it.
      if (!opener?.isConnected) document.querySelector('main')?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={element}
      aria-labelledby={id}
      onClose={close}
      // Escape would seem to take back a request that is already on its way.
      onCancel={(event) =>
        event.currentTarget.querySelector('form[aria-busy=true]') && event.preventDefault()
      }
    >
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}
