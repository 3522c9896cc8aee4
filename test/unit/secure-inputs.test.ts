import { secretsIn } from '../../functions/platforms/vra7/inputs.ts';

test('an input is secure by any of the usual names for a secret', () => {
  const secure = ['Admin.Password', 'root_pass', 'db.pw', 'RHN.ActivationKey', 'Sysprep.UserData.ProductKey'];
  const plain = ['Hostname', 'ProxyBypass', 'PassiveNode', 'KeyboardLayout'];
  const inputs = Object.fromEntries([...secure, ...plain].map((name) => [name, 'a value']));

  expect(Object.keys(secretsIn(inputs))).toEqual(secure.map((name) => `inputs.${name}`));
});
