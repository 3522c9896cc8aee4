import { type ChangeEvent, type ReactNode, use, useId, useState } from 'react';
import type { Doubt } from '../words/doubts.ts';
import { Button } from './button.tsx';
import { Complaints } from './complaints.ts';
import { Prose } from './time.tsx';

export type Option = string | { value: string; text: string };

export interface FieldSpec {
  /** As the API's errors name it. */
  path: string;
  label: string;
  kind?: 'text' | 'number' | 'password' | 'search' | 'time' | 'datetime-local' | 'checkbox' | 'lines';
  /** One of these must be chosen. */
  options?: Option[];
  /** Anything else can be typed too. */
  suggestions?: string[];
  hint?: string;
  placeholder?: string;
  isRequired?: boolean;
  /** For a number, in the field's own unit. */
  range?: { min: number; max: number };
  doubt?: Doubt;
}

export interface FieldProps extends FieldSpec {
  value: string;
  onChange: (value: string) => void;
  onBlur?: () => void;
}

function useComplaint(path: string) {
  const { complaints, withdraw } = use(Complaints);
  const own = complaints.filter((complaint) => complaint.path === path);
  return { complaint: own.map(({ message }) => message).join('\n'), fix: own[0]?.fix, withdraw };
}

function Remark({ id, complaint, hint }: { id: string; complaint: string; hint?: string }) {
  return (
    (complaint || hint) && (
      <p id={id} className={complaint ? 'complaint' : 'muted'}>
        <Prose text={complaint || (hint ?? '')} />
      </p>
    )
  );
}

export function Field(props: FieldProps) {
  const { path, label, kind, hint, value, doubt, onChange } = props;
  const id = useId();
  const { complaint, fix, withdraw } = useComplaint(path);
  const question = doubt?.(value);
  const remarkId = `${id}-remark`;
  function applyFix(fixed: string) {
    onChange(fixed);
    withdraw?.();
    document.getElementById(id)?.focus();
  }
  return (
    <div className={kind === 'checkbox' ? 'field tick' : 'field'}>
      <label htmlFor={id}>{label}</label>
      <Control
        {...props}
        id={id}
        isWrong={Boolean(complaint)}
        remarkId={complaint || hint ? remarkId : undefined}
      />
      <Remark id={remarkId} complaint={complaint} hint={hint} />
      {fix && <Button onClick={() => applyFix(fix.value)}>{fix.text}</Button>}
      {question && <Doubting key={value} question={question} />}
    </div>
  );
}

/** The browser does not send the form until this is ticked. */
function Doubting({ question }: { question: string }) {
  const [isMeant, setMeant] = useState(false);
  return (
    <div className="doubt" role="status">
      <p>{question}</p>
      <label className="inline">
        <input type="checkbox" required checked={isMeant} onChange={() => setMeant(!isMeant)} />
        Yes, I mean it
      </label>
    </div>
  );
}

interface GroupProps {
  path: string;
  label?: string;
  hint?: string;
  children: ReactNode;
}

/** Fields that belong together. It takes the complaints that are about no single one of them. */
export function Group({ path, label, hint, children }: GroupProps) {
  const id = useId();
  const { complaint } = useComplaint(path);
  return (
    <fieldset
      name={path}
      className="group"
      tabIndex={-1}
      aria-describedby={complaint || hint ? id : undefined}
    >
      {label && <legend>{label}</legend>}
      <Remark id={id} complaint={complaint} hint={hint} />
      {children}
    </fieldset>
  );
}

function Control(props: FieldProps & { id: string; isWrong: boolean; remarkId?: string }) {
  const { id, kind = 'text', options, suggestions, placeholder, value, onChange } = props;
  const common = {
    id,
    name: props.path,
    required: props.isRequired,
    onBlur: props.onBlur,
    'aria-invalid': props.isWrong,
    'aria-describedby': props.remarkId,
  };
  const typed = {
    value,
    onChange: ({ target }: ChangeEvent<{ value: string } & Element>) => onChange(target.value),
  };

  if (kind === 'checkbox')
    return (
      <input
        {...common}
        type="checkbox"
        checked={value === 'true'}
        onChange={({ target }) => onChange(target.checked ? 'true' : '')}
      />
    );
  if (kind === 'lines')
    return <textarea {...common} {...typed} placeholder={placeholder} rows={3} spellCheck={false} />;
  if (options)
    return (
      <select {...common} {...typed}>
        {options
          .map((option) => (typeof option === 'string' ? { value: option, text: option } : option))
          .map(({ value, text }) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
      </select>
    );
  return (
    <>
      <input
        {...common}
        {...typed}
        type={kind}
        {...props.range}
        step={kind === 'number' ? 'any' : undefined}
        placeholder={placeholder}
        list={suggestions && `${id}-list`}
        autoComplete={kind === 'password' ? 'new-password' : 'off'}
        autoCapitalize="none"
        spellCheck={false}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </>
  );
}
