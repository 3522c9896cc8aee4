// What the hourly refresh of the large fleet asks of its platform.
import { atMost } from '../measurement.ts';
import { FLEET_SIZE, MACHINES_EACH, Site } from './site.ts';

const SIZE = 10 * FLEET_SIZE;
const twoPlaces = (share) => share.toFixed(2);

/** The simulator would spend most of the time on finding 20,000 free addresses. */
const unconnected = Array.from({ length: MACHINES_EACH }, (_, index) => ({
  name: `web-${index}`,
  image: 'Linux/ubuntu',
}));

function playHours(platform, label, more = {}) {
  const site = new Site(platform);
  async function requestsEachIn(hour) {
    const before = site.platformRequests;
    await hour();
    return (site.platformRequests - before) / SIZE;
  }
  return site.play(async () => {
    await site.provision(
      Array.from({ length: SIZE }, (_, index) => `app-${index}`),
      more,
    );
    site.clock.skip(60 * 60_000);
    const byId = await requestsEachIn(() => site.anHour({ refreshesAll: true }));
    const listed = await requestsEachIn(() => site.anHour({ refreshesAll: true }));
    return [
      { what: `On ${label}, in the hour after an operation`, measured: twoPlaces(byId) },
      atMost(`On ${label}, in a quiet hour`, listed, 0.25, twoPlaces),
    ];
  });
}

export const refresh = {
  name: 'refresh',
  title: `platform requests for each of ${SIZE} deployments in an hour, on a virtual clock`,
  measure: async () => [
    ...(await playHours('vcd', 'vCD', { machines: unconnected })),
    ...(await playHours('vra8', 'vRA 8')),
  ],
};
