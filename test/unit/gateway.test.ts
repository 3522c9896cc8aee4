import { gatewayReason } from '../../functions/platforms/gateway.ts';

test.each([
  [
    '<html><head><title>413 Request Entity Too Large</title></head>\r\n<body><center><h1>413 Request Entity Too Large</h1></center><hr><center>nginx</center></body></html>',
    '413 Request Entity Too Large. nginx',
  ],
  [
    '<!DOCTYPE html><style>p { color: red }</style><script>go("<p>")</script><!-- x --><p>Blocked by <b>R&amp;D</b> policy.<br>Support ID: 42</p>',
    'Blocked by R&D policy. Support ID: 42',
  ],
  ['no healthy upstream\n', 'no healthy upstream'],
  [`<html>${'a'.repeat(400)}`, `${'a'.repeat(300)}…`],
  ['<html><body></body></html>', undefined],
  ['', undefined],
  ['{"message": "The platform’s own."}', undefined],
  ['<?xml version="1.0"?><Error message="The platform’s own."/>', undefined],
])('a gateway’s page is read as its words (%#)', (body, words) => {
  expect(gatewayReason(body)).toBe(words);
});
