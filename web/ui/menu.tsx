import { Ellipsis, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { Button, type Look } from './button.tsx';

export interface MenuItem {
  text: string;
  isDangerous?: boolean;
  choose: () => void;
}

interface MenuProps {
  items: MenuItem[];
  text?: string;
  label?: string;
  icon?: LucideIcon;
  look?: Look;
}

/** A button that shows more buttons. Without any, it is not there. */
export function Menu({ items, text, label, icon = Ellipsis, look }: MenuProps) {
  const [isOpen, setOpen] = useState(false);
  const whole = useRef<HTMLDivElement>(null);
  const buttons = () => [...(whole.current?.querySelectorAll('button') ?? [])];

  useEffect(() => {
    if (!isOpen) return;
    // Near the bottom of the screen it would open out of sight.
    whole.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
    const closeIfOutside = ({ target }: Event) => whole.current?.contains(target as Node) || setOpen(false);
    const listening = new AbortController();
    for (const type of ['pointerdown', 'focusin']) addEventListener(type, closeIfOutside, listening);
    return () => listening.abort();
  }, [isOpen]);

  // An action can leave its menu with nothing to offer, and the focus would go with it.
  const isThere = items.length > 0;
  useLayoutEffect(() => {
    const [menu, page] = [whole.current, whole.current?.closest('main')];
    return () => {
      const { activeElement, body } = document;
      if (menu && (menu.contains(activeElement) || activeElement === body))
        page?.focus({ preventScroll: true });
    };
  }, [isThere]);

  function close() {
    setOpen(false);
    buttons()[0]?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape') close();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !isOpen) return;
    event.preventDefault();
    const all = buttons();
    all.at((all.indexOf(event.target as HTMLButtonElement) + step) % all.length)?.focus();
  }

  if (!isThere) return null;
  return (
    <div className="menu" ref={whole} onKeyDown={onKeyDown}>
      <Button look={look} icon={icon} label={label} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {text && <span>{text}</span>}
      </Button>
      {isOpen && (
        <div className="menu-items">
          {items.map(({ text, isDangerous, choose }) => (
            <button
              type="button"
              key={text}
              className={isDangerous ? 'dangerous' : undefined}
              onClick={() => {
                close();
                choose();
              }}
            >
              {text}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
