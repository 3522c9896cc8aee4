/** All that is on the platforms is Tenure's from the start, so an import that succeeds has made a second owner. */
export function ownership({ broken }) {
  return {
    onRecord({ name, ended }, before) {
      const [holder] = before?.queue ?? [];
      const outcome = holder?.action === 'import' && ended.find(({ id }) => id === holder.id)?.outcome;
      if (outcome?.status === 'succeeded') broken('nothing has two owners', `${name} was imported`);
    },
  };
}
