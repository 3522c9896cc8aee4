name: portal
endpoint: azure
template:
  file: ./azuredeploy.json
  parameters:
    prefix: portal
    count: 2
    sshPublicKey: ssh-ed25519 AAAA-replace-with-your-own-key
    vnetName: shared-vnet
    subnetName: internal
machines:
  - name: portal-1
    disks: [{ name: uploads, sizeGb: 64 }]
