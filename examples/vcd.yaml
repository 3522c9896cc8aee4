name: store
endpoint: vcd
machines:
  - { name: web-1, image: Linux/ubuntu, cpus: 2, memoryMb: 2048, networks: [lan] }
  - { name: web-2, image: Linux/ubuntu, cpus: 2, memoryMb: 2048, networks: [lan] }
  - name: db-1
    image: Linux/ubuntu
    cpus: 4
    memoryMb: 8192
    networks: [lan]
    disks: [{ name: orders, sizeGb: 50 }]
