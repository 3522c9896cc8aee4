name: shop
endpoint: vra8
tags: { env: dev }
catalog:
  item: Linux Server
  version: '2'
  inputs:
    cpuCount: 2
    totalMemoryMB: 4096
