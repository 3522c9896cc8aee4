// A size that cannot be read is unknown, and never nothing.
import { additionsIn } from '../../../functions/platforms/vra8/templated/additions.ts';

test.each([undefined, 'SomethingNew'])(
  'a planned machine whose reason is %s has no known size',
  (resourceReason) => {
    const line = {
      resourceName: 'Web[0]',
      resourceType: 'Cloud.vSphere.Machine',
      oldProperties: {},
      newProperties: {},
    };

    expect(additionsIn([{ ...line, resourceReason }], [])).toEqual([{}]);
  },
);
