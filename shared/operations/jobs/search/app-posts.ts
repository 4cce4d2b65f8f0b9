/** Microsoft's index misses the words in some cards, so the latest posts of apps are read and searched here. */
import { DAY_MS } from '../../../lib/content/time.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { threadIdOf } from '../../teams/place.ts';
import { type Hit, hintingHits } from '../../teams/search.ts';
import type { Inquiry } from './finding.ts';

const DAYS_BACK = 30;
const PLACES_READ = 3;

/** The posts by apps in the few chats and channels in which an app wrote last. An app has no mail address. */
export async function appPosts(context: Context, { since, until, now }: Inquiry): Promise<Hit[]> {
  const ownDomain = context.account.upn.replace(/.*@/, '');
  const period = { since: since ?? (until ?? now) - DAYS_BACK * DAY_MS, until };
  const hits = await hintingHits(context, [`NOT from:"${ownDomain}"`], period);
  const byApps = hits.filter(({ from }) => !from.address?.includes('@'));
  const places = [...new Set(byApps.map(({ place }) => threadIdOf(place)))].slice(0, PLACES_READ);
  return byApps.filter(({ place }) => places.includes(threadIdOf(place)));
}
