/** Looks up the names of chats and channels. A failure is ignored, because the answer still has their references. */
import { readAll } from '../../lib/graph/paging.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { channelsOf } from './channel.ts';
import { type Chat, chatName, chatsTarget } from './chat.ts';
import { ignoreFailure } from './ignore-failure.ts';
import { MAX_PAGE_SIZE } from './parameters.ts';
import { NOTES_CHAT, type Place, threadIdOf } from './place.ts';
import { readJoinedTeams, type Team, teamName } from './team.ts';

const MAX_CHAT_PAGES = 2;

const quietly = (context: Context): Context => ({ ...context, partial: () => undefined });

/** `Team / Channel` for every channel of the teams, by its id. */
export async function channelNames(context: Context, teams: Team[]): Promise<Map<string, string>> {
  const channels = await channelsOf(quietly(context), teams).catch(ignoreFailure);
  return new Map(channels?.map(({ place, fullName }) => [place.channelId, fullName]));
}

/** The channels are listed beside the teams, because neither list depends on the other. */
async function namesInTeams(context: Context, teamIds: Set<string>): Promise<Map<string, string>> {
  if (teamIds.size === 0) return new Map();
  const [joined, channels] = await Promise.all([
    readJoinedTeams(quietly(context)).catch(ignoreFailure),
    channelsOf(
      quietly(context),
      [...teamIds].map((id) => ({ id })),
    ).catch(ignoreFailure),
  ]);
  const teamNames = new Map(joined?.map((team) => [team.id, `${teamName(team)} / `]));
  return new Map(channels?.map(({ place, name }) => [place.channelId, `${teamNames.get(place.teamId) ?? ''}${name}`]));
}

async function chatNames(context: Context, chatIds: Set<string>): Promise<Map<string, string>> {
  if (chatIds.size === 0) return new Map();
  const listing = { keep: ({ id }: Chat) => chatIds.has(id), limit: chatIds.size, maxRequests: MAX_CHAT_PAGES };
  const listed = await readAll<Chat>(context.graph, chatsTarget(MAX_PAGE_SIZE), listing).catch(ignoreFailure);
  return new Map(listed?.rows.map((chat) => [chat.id, chatName(context, chat)]));
}

/** Finds the names of as many places as two round trips allow. */
export async function namePlaces(context: Context, places: Place[]): Promise<(place: Place) => string | undefined> {
  const teamIds = new Set(places.flatMap((place) => ('teamId' in place ? place.teamId : [])));
  const chatIds = new Set(places.flatMap((place) => ('chatId' in place ? place.chatId : [])));
  chatIds.delete(NOTES_CHAT.chatId);
  const [channels, chats] = await Promise.all([namesInTeams(context, teamIds), chatNames(context, chatIds)]);
  const names = new Map([[NOTES_CHAT.chatId, 'Notes to self'], ...channels, ...chats]);
  return (place) => names.get(threadIdOf(place));
}
