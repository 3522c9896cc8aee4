// A form's fields from what a catalog item, a template or an offering says that it takes.
import type { InputSummary } from '../../client/index.ts';
import { valueText } from '../../client/wording.ts';
import { Field, Group } from '../ui/field.tsx';
import type { Typing } from '../ui/form.tsx';
import { Rows, rowsIn } from '../ui/rows.tsx';
import { doubtByLabel } from '../words/doubts.ts';
import {
  asChosen,
  choicesOf,
  entryOf,
  fieldsOf,
  inputText,
  isNumber,
  itemOf,
  keyOf,
  kindKey,
  titleOfInput,
  UNDECLARED,
} from './values.ts';

const kinds = [
  { value: 'string', text: 'Text' },
  { value: 'number', text: 'Number' },
  { value: 'boolean', text: 'Yes or no' },
  { value: 'array', text: 'List' },
  { value: 'object', text: 'Named values' },
];

interface Props {
  form: Typing;
  path: string;
  input: InputSummary;
}

export function InputFields({ form, path, inputs }: Omit<Props, 'input'> & { inputs: InputSummary[] }) {
  return (
    <Group path={path}>
      <div className="fields">
        {inputs.map((input) => (
          <InputField key={input.name} form={form} path={`${path}.${input.name}`} input={input} />
        ))}
      </div>
    </Group>
  );
}

export function InputField({ form, path, input }: Props) {
  if (input.type === UNDECLARED)
    return (
      <>
        <Field label="Kind" options={kinds} {...form.bind(kindKey(path))} />
        <InputField form={form} path={path} input={asChosen(input, path, form.values)} />
      </>
    );
  if (choicesOf(input) || (input.type !== 'array' && input.type !== 'object'))
    return <SingleValue form={form} path={path} input={input} />;

  const hasDefault = Object.keys(input.default ?? {}).length > 0;
  const hint = [input.description, hasDefault && 'Left empty, it has its default.'].filter(Boolean).join(' ');
  const whole = { path, label: titleOfInput(input), hint };
  const parts = (at: string) =>
    fieldsOf(input)?.map((field) => (
      <InputField key={field.name} form={form} path={`${at}.${field.name}`} input={field} />
    ));
  if (input.type === 'array')
    return (
      <Rows form={form} noun="item" {...whole}>
        {(at) => parts(at) ?? <InputField form={form} path={at} input={itemOf(input)} />}
      </Rows>
    );
  function doubtAboutKey(key: string, at: string) {
    const same = rowsIn(form.values, path).filter((row) => form.values[`${row}.name`]?.trim() === key.trim());
    return key && same[0] !== at ? 'An earlier entry has this key, and this one replaces it.' : undefined;
  }
  return input.fields ? (
    <Group {...whole}>
      <div className="fields">{parts(path)}</div>
    </Group>
  ) : (
    <Rows form={form} noun="entry" {...whole}>
      {(at) => (
        <>
          <Field
            label="Key"
            isRequired
            doubt={(key) => doubtAboutKey(key, at)}
            {...form.bind(`${at}.name`)}
          />
          <InputField form={form} path={`${at}.value`} input={entryOf(input)} />
        </>
      )}
    </Rows>
  );
}

/** A default is shown and not filled in, so that it stays the platform's to apply. */
function SingleValue({ form, path, input }: Props) {
  const { description, required, secure } = input;
  const label = titleOfInput(input);
  const usual = input.default === undefined || secure ? undefined : inputText(input.default);
  const choices = choicesOf(input)?.map((choice) => ({ value: valueText(choice), text: inputText(choice) }));
  return (
    <Field
      {...form.bind(keyOf(input, path))}
      path={path}
      label={label}
      kind={secure ? 'password' : isNumber(input) ? 'number' : 'text'}
      options={
        choices && [{ value: '', text: usual === undefined ? 'Choose…' : `Default (${usual})` }, ...choices]
      }
      placeholder={usual}
      hint={[description, required && 'Required.'].filter(Boolean).join(' ')}
      isRequired={required}
      doubt={doubtByLabel(label)}
    />
  );
}
