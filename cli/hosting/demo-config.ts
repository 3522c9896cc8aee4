// What the demo adds to the simulator's configuration. The guides are written for it, and tested with it.
export const rates = { currency: 'EUR', cpuHour: 0.02, memoryGbHour: 0.005, diskGbMonth: 0.08 };

const team = { operators: ['developers'] };

export const demoSettings = (ipamUrl: string) => ({
  teams: { default: team, web: team, data: team },
  hooks: [
    {
      name: 'ipam',
      on: ['before-provision', 'before-add-machines', 'after-destroy'],
      webhook: ipamUrl,
      select: { names: ['store'] },
    },
  ],
});
