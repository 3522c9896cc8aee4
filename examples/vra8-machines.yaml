name: lab
endpoint: vra8
waitFor: address
machines:
  - name: db-1
    image: ubuntu
    size: small
    networks: [{ name: lan, address: 10.20.0.5 }]
    disks: [{ name: data, sizeGb: 20, keep: true }]
  - name: web-1
    image: ubuntu
    size: small
    networks: [lan]
    userData: |
      #cloud-config
      packages: [nginx]
