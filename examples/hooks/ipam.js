// Gives each new machine an address and a DNS name, and takes both back when the machine has gone.
// Configure it with: on: [before-provision, before-add-machines, after-destroy]

/** A real one would keep `leases` in your IPAM and your DNS. */
export function ipam({ network, addresses, domain }) {
  const leases = new Map();

  // Tenure may send a call twice, and asks again for a retry. A machine's lease is found by whose it is, so it gets only one.
  const keyOf = (deployment, machine) => `${deployment.id}/${machine.name}`;

  function allocate(deployment) {
    const taken = new Set([...leases.values()].map(({ address }) => address));
    const free = addresses.filter((address) => !taken.has(address));
    const unserved = deployment.machines.filter((machine) => !leases.has(keyOf(deployment, machine)));
    if (unserved.length > free.length) return { statusCode: 409, body: `${network} has no free address.` };

    for (const machine of unserved) {
      const hostname = `${deployment.name}-${machine.name}`;
      leases.set(keyOf(deployment, machine), {
        address: free.shift(),
        hostname,
        fqdn: `${hostname}.${domain}`,
      });
    }
    const machines = deployment.machines.map((machine) => {
      const { hostname, address } = leases.get(keyOf(deployment, machine));
      return { name: machine.name, hostname, networks: [{ name: network, address }] };
    });
    return { statusCode: 200, body: JSON.stringify({ machines }) };
  }

  function handle({ point, deployment }) {
    if (point !== 'after-destroy') return allocate(deployment);
    for (const machine of deployment.machines) leases.delete(keyOf(deployment, machine));
    return { statusCode: 200 };
  }

  return { handle, leases };
}
