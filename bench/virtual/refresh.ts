// What the hourly refresh asks of a platform.
import { HOUR } from '../../test/simulation/virtual-clock.ts';
import { atMost } from '../measurement.ts';
import { FLEET_SIZE, Site } from './site.ts';

const SIZE = 10 * FLEET_SIZE;
const twoPlaces = (share) => share.toFixed(2);

function playHours(platform, label) {
  const site = new Site(platform);
  async function requestsEachInAnHour() {
    const before = site.platformRequests;
    await site.anHour({ refreshesAll: true });
    return (site.platformRequests - before) / SIZE;
  }
  return site.play(async () => {
    await site.provision(Array.from({ length: SIZE }, (_, index) => `app-${index}`));
    site.clock.skip(HOUR);
    const [byId, listed] = [await requestsEachInAnHour(), await requestsEachInAnHour()];
    return [
      { what: `On ${label}, in the hour after an operation`, measured: twoPlaces(byId) },
      atMost(`On ${label}, in a quiet hour`, listed, 0.25, twoPlaces),
    ];
  });
}

export const refresh = {
  name: 'refresh',
  title: `platform requests for each of ${SIZE} deployments in an hour, on a virtual clock`,
  measure: async () => [...(await playHours('vcd', 'vCD')), ...(await playHours('vra8', 'vRA 8'))],
};
