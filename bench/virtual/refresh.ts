// What the hourly refresh of a large fleet asks of its platform.
import { HOUR } from '../../test/simulation/virtual-clock.ts';
import { atMost } from '../measurement.ts';
import { FLEET_SIZE, Site } from './site.ts';

const twoPlaces = (share) => share.toFixed(2);

function playHours(platform, label, size) {
  const site = new Site(platform);
  async function requestsEachInAnHour() {
    const before = site.platformRequests;
    await site.anHour({ refreshesAll: true });
    return (site.platformRequests - before) / size;
  }
  return site.play(async () => {
    await site.provision(Array.from({ length: size }, (_, index) => `app-${index}`));
    site.clock.skip(HOUR);
    const [byId, listed] = [await requestsEachInAnHour(), await requestsEachInAnHour()];
    return [
      { what: `${size} on ${label}, in the hour after an operation`, measured: twoPlaces(byId) },
      atMost(`${size} on ${label}, in a quiet hour`, listed, 0.25, twoPlaces),
    ];
  });
}

export const refresh = {
  name: 'refresh',
  title: 'platform requests for each deployment in an hour, on a virtual clock',
  measure: async () => [
    // The simulated vCD scans all that it holds for each query, so 5,000 would take most of an hour to make.
    ...(await playHours('vcd', 'vCD', FLEET_SIZE)),
    ...(await playHours('vra8', 'vRA 8', 10 * FLEET_SIZE)),
  ],
};
