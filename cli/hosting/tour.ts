export interface Stop {
  says: string;
  /** A command line, without the program's name. */
  runs: string;
}

/** The tour types real commands, so all that it shows is what a user would see. */
export const tour: Stop[] = [
  {
    says: 'Provision from the vRA 8 catalog. It succeeds only once the machine has been read back.',
    runs: 'apply examples/vra8.yaml',
  },
  {
    says: 'Add a disk. vRA renames it and lists it late; Tenure keeps your name and its id.',
    runs: 'disk add shop --name data --size-gb 20',
  },
  { says: 'Power off. The guest is asked first.', runs: 'power off shop' },
  { says: 'The record holds what the platform showed.', runs: 'show shop' },
  { says: 'Power on again.', runs: 'power on shop' },
  { says: 'Destroy it. The receipt accounts for everything that it had.', runs: 'destroy shop --yes' },
  {
    says: 'Two machines from an image, side by side. One has a disk marked keep.',
    runs: 'apply examples/vra8-machines.yaml',
  },
  {
    says: 'vRA deletes a machine’s disks with it, so that one is detached first.',
    runs: 'destroy lab --yes',
  },
  { says: 'The disk has outlived its machine, and can be attached to another.', runs: 'disk list' },
  {
    says: 'On Cloud Director, one task makes all the machines of a vApp, and one more starts them.',
    runs: 'apply examples/vcd.yaml',
  },
  {
    says: 'One machine leaves the running vApp. Only that one is stopped.',
    runs: 'machine remove store web-2 --yes',
  },
  { says: 'The others never stopped.', runs: 'list' },
];
