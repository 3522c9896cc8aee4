// Places in vCD's answers that the simulator does not fill, or that no other answer need repeat.
import { privacy } from '../../functions/platforms/vcd/privacy.ts';
import { Anonymizer } from '../../local/recording/anonymizer.ts';
import { entryOf } from '../../local/recording/har.ts';

const inRecords = (record) => `<QueryResultRecords>${record}</QueryResultRecords>`;

test.each([
  ['/api/disk/1/attachedVms', '<Vms><VmReference name="planted"/></Vms>'],
  ['/api/query', inRecords('<AdminTaskRecord cellName="planted"/>')],
  ['/api/query', inRecords('<AdminTaskRecord operationFull="Deleted Virtual Machine planted"/>')],
  ['/api/query', inRecords('<AdminVdcRecord vcName="planted"/>')],
  ['/api/query', inRecords('<OrgVdcNetworkRecord dnsSuffix="planted.example"/>')],
  ['/api/network/1', '<IpScope><DnsSuffix>planted.example</DnsSuffix></IpScope>'],
  ['/api/task/1', '<Task operation="Deleted Virtual Machine planted"><Details>On planted</Details></Task>'],
  ['/api/vApp/vm-1', '<Vm><HostVimObjectRef><VimServerRef name="planted"/></HostVimObjectRef></Vm>'],
  ['/api/vApp/vm-1', '<Vm><ProductSection><AppUrl>planted.example/admin</AppUrl></ProductSection></Vm>'],
  ['/cloudapi/1.0.0/vm/1/snapshots', '{"values": [{"name": "before planted left"}]}'],
])('a recording of %s holds no name of %s', (path, body) => {
  const exchange = {
    request: { method: 'GET', url: `https://vcd.test${path}`, headers: {} },
    response: { status: 200, headers: {}, body },
  };
  const { learn, replace } = new Anonymizer(privacy);
  entryOf(exchange, learn);

  expect(entryOf(exchange, replace).response.content.text).not.toContain('planted');
});
