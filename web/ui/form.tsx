import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef } from 'react';
import { problemIn } from '../data/api.ts';
import { Button } from './button.tsx';
import { Complaints, complaintsAbout, type Control } from './complaints.ts';
import { ErrorNote } from './states.tsx';

interface FormProps {
  submit: () => Promise<unknown>;
  submitText: string;
  isDangerous?: boolean;
  isReady?: boolean;
  cancel?: () => void;
  cancelText?: string;
  /** Leaving stops what is being sent. Otherwise there is no leaving until it is answered. */
  canStop?: boolean;
  /** A refusal that is known before the form is sent. */
  foreseen?: unknown;
  children?: ReactNode;
}

/** A refusal leaves every field as it was typed, and puts each complaint beside the field that it is about. */
export function Form({
  submit,
  submitText,
  isDangerous,
  isReady = true,
  cancel,
  cancelText = 'Cancel',
  canStop = false,
  foreseen,
  children,
}: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const {
    mutate,
    reset,
    isPending,
    error: failure,
  } = useMutation({
    mutationFn: async () => submit(),
    onError(refusal) {
      const [first] = placed(refusal).complaints;
      const control = first && form.current?.elements.namedItem(first.path);
      if (control instanceof HTMLElement) control.focus();
    },
  });
  // A form that comes after its dialog has opened has missed the focus.
  useEffect(() => {
    if (document.activeElement instanceof HTMLDialogElement)
      form.current?.querySelector<HTMLElement>('input, select, textarea, button')?.focus();
  }, []);
  function placed(refusal: unknown) {
    const problem = problemIn(refusal);
    const controls = [...(form.current?.querySelectorAll<Element & Control>('[name]') ?? [])];
    return problem ? complaintsAbout(problem, controls) : { complaints: [], isAll: false };
  }
  const error = foreseen ?? failure;
  const { complaints, isAll } = placed(error);
  const isCommitted = isPending && !canStop;

  return (
    <form
      ref={form}
      className="stack"
      aria-busy={isCommitted}
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady && !isPending) mutate();
      }}
    >
      <Complaints value={{ complaints, withdraw: reset }}>{children}</Complaints>
      {Boolean(error) && (
        <ErrorNote error={error} detail={isAll ? 'Correct what is marked above.' : undefined} />
      )}
      <div className="buttons trailing">
        {cancel && (
          <Button onClick={cancel} disabled={isCommitted}>
            {cancelText}
          </Button>
        )}
        <Button
          type="submit"
          look={isDangerous ? 'danger' : 'primary'}
          isBusy={isPending}
          disabled={!isReady}
        >
          {submitText}
        </Button>
      </div>
    </form>
  );
}

/** What has been typed, by field. A box that is ticked holds `true`, and one that is not holds nothing. */
export type Values = Partial<Record<string, string>>;

export type Update = (change: (values: Values) => Values) => void;

export function typingOf(values: Values, update: Update) {
  const bind = (path: string) => ({
    path,
    value: values[path] ?? '',
    onChange: (value: string) => update((others) => ({ ...others, [path]: value })),
  });
  return { values, bind, update };
}

/** A form's values, and the ways to change them. */
export type Typing = ReturnType<typeof typingOf>;
export type Bind = Typing['bind'];

/** Values of their own for one choice on a form. They are not sent with another, and are there on coming back. */
export function partOf({ values, update }: Typing, choice: string): Typing {
  const prefix = `${JSON.stringify(choice)} `;
  const inPart = (all: Values): Values =>
    Object.fromEntries(
      Object.entries(all).flatMap(([key, value]) =>
        key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : [],
      ),
    );
  return typingOf(inPart(values), (change) =>
    update((all) =>
      Object.fromEntries([
        ...Object.entries(all).filter(([key]) => !key.startsWith(prefix)),
        ...Object.entries(change(inPart(all))).map(([key, value]) => [prefix + key, value] as const),
      ]),
    ),
  );
}
