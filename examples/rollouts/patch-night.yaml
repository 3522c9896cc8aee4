select:
  tags: { patch: monthly }
steps:
  - { action: snapshot, allMachines: true, name: before, expiresIn: 3d }
  - { action: reboot }
batchSize: 5
reason: Monthly patches
