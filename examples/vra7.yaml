name: ledger
endpoint: vra7
tags: { env: dev }
catalog:
  item: Linux Server
  inputs:
    Server: { cpu: 2, memory: 4096 }
machines:
  - name: Server
    disks: [{ name: data, sizeGb: 20 }]
