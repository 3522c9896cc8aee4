description: A small web server
inputs:
  cpus: { type: integer, title: CPUs, minimum: 1, maximum: 4, default: 2 }
spec:
  endpoint: vcd
  lease: 14d
  machines: [{ name: web, image: Linux/ubuntu, cpus: '${input:cpus}', memoryMb: 2048, networks: [lan] }]
