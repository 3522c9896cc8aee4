import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 400;

/** The value as of the last pause in typing, so that nothing is asked for in the middle of a word. */
export function useSettled<Value>(value: Value): Value {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
