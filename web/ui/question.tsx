import { readAgain } from '../data/api.ts';
import { Dialog } from './dialog.tsx';
import { useDialogDraft } from './drafts.tsx';
import { Field, type FieldSpec } from './field.tsx';
import { Form, type Values } from './form.tsx';

/** A request that needs a few fields and no plan. */
export interface Question {
  verb: string;
  explanation: string;
  fields?: FieldSpec[];
  send: (typed: Values) => unknown;
}

export function QuestionDialog({ question, close }: { question: Question; close: () => void }) {
  const { verb, explanation, fields = [], send } = question;
  const { values, bind } = useDialogDraft(`${location.pathname} ${verb} ${explanation}`, {});
  async function submit() {
    await send(values);
    readAgain();
    close();
  }
  return (
    <Dialog title={verb} close={close}>
      <Form submit={submit} submitText={verb} cancel={close} cancelText="Back">
        <p className="muted">{explanation}</p>
        {fields.map((field) => (
          <Field key={field.path} {...field} {...bind(field.path)} />
        ))}
      </Form>
    </Dialog>
  );
}
