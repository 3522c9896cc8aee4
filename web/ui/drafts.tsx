// What has been typed into a form and not yet sent. It lasts as long as the tab.
import { useEffect, useEffectEvent, useState } from 'react';
import { useMe } from '../session/me.ts';
import { stored } from '../session/stored.ts';
import { Button } from './button.tsx';
import { typingOf, type Values } from './form.tsx';
import { Note } from './note.tsx';

const SECRET = ' (secret)';

/** A value under such a key is held only in the page's memory. */
export const secretKey = (path: string) => path + SECRET;

/** Says which other values must stay out of the browser's storage. */
type Withholds = (key: string, value: string) => boolean;

/** These have the secrets too. The copies in storage outlive a reload, and the way through the identity provider. */
const inMemory = new Map<string, Values>();

function storable(values: Values, withholds?: Withholds): Values {
  return Object.fromEntries(
    Object.entries(values).filter(
      ([name, value = '']) => !name.endsWith(SECRET) && !withholds?.(name, value),
    ),
  );
}

function draftAt(key: string, withholds?: Withholds) {
  const inStorage = stored<Values>(sessionStorage, key);
  return {
    read: () => inMemory.get(key) ?? inStorage.get(),
    save: (values: Values) => {
      inMemory.set(key, values);
      try {
        inStorage.set(storable(values, withholds));
      } catch {
        // A large template can fill the storage, and an older copy must not come back in this one's place.
        inStorage.clear();
      }
    },
    dropWithheld: () => inMemory.delete(key),
    discard: () => {
      inMemory.delete(key);
      inStorage.clear();
    },
  };
}

/** This person's drafts, by name. Whoever signs in next in this tab has their own. */
export function useDrafts(withholds?: Withholds) {
  const { principal } = useMe();
  return (name: string) => draftAt(`draft.${principal}.${name}`, withholds);
}

export function useDraft(name: string, initial: Values, withholds?: Withholds) {
  const draft = useDrafts(withholds)(name);
  const [{ values, isTyped, isRestored }, set] = useState(() => {
    const found = draft.read();
    return { values: found ?? initial, isTyped: false, isRestored: found !== undefined };
  });
  const save = useEffectEvent(draft.save);
  useEffect(() => {
    if (isTyped) save(values);
  }, [values, isTyped]);
  return {
    ...typingOf(values, (change) => set((last) => ({ ...last, values: change(last.values), isTyped: true }))),
    isRestored,
    discard: draft.discard,
    dropWithheld: draft.dropWithheld,
    startAfresh() {
      draft.discard();
      set({ values: initial, isTyped: false, isRestored: false });
    },
  };
}

export type Draft = ReturnType<typeof useDraft>;

/** It outlives Back and signing in again, and is dropped when the dialog is closed. */
export function useDialogDraft(subject: string, initial: Values, withholds?: Withholds): Draft {
  // A draft that began from other values would undo what a colleague has changed since.
  const [name] = useState(() => `${subject} ${JSON.stringify(storable(initial, withholds))}`);
  const draft = useDraft(name, initial, withholds);
  const end = useEffectEvent((hasLeftPage: boolean) =>
    hasLeftPage ? draft.dropWithheld() : draft.discard(),
  );
  useEffect(() => {
    const { pathname } = location;
    return () => void end(location.pathname !== pathname);
  }, []);
  return draft;
}

export function RestoredNote({ draft }: { draft: Draft }) {
  return (
    draft.isRestored && (
      <Note
        tone="info"
        title="This is what you typed earlier"
        actions={<Button onClick={() => draft.startAfresh()}>Start afresh</Button>}
      >
        Anything secret has to be typed again once the page has been reloaded.
      </Note>
    )
  );
}
