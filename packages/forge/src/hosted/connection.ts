export type ForgeKind = 'github' | 'gitea';

export interface Place {
  /** The forge's front page, with no slash at the end. */
  url: string;
  owner: string;
  name: string;
}

export type AppKey = { appId: string; privateKey: string };
export type ForgeSecret = { token: string } | AppKey;

export interface Connection extends Place {
  kind: ForgeKind;
  /** The login that Capstan writes as. */
  account: string;
  /** Set for a GitHub App. */
  installationId: number | null;
  secret: ForgeSecret;
}

export const FORGE_NAMES: Record<ForgeKind, string> = { github: 'GitHub', gitea: 'Gitea' };

/** Where a git address points on the web. Null for a path, or an address that names no owner and repository. */
export function placeOf(address: string): Place | null {
  const asUrl = address.replace(/^([^/@]+@)?([^/:]{2,}):(?!\/\/)\/?/, 'ssh://$2/');
  if (!/^(https?|ssh|git|git\+ssh):\/\//i.test(asUrl) || !URL.canParse(asUrl)) return null;
  const { protocol, hostname, origin, pathname } = new URL(asUrl);
  const [, prefix, owner, name] = /^(.*)\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/*$/.exec(pathname) ?? [];
  if (!owner || !name) return null;
  // An SSH port or path says nothing about the web server's.
  const url = protocol.startsWith('http') ? origin + prefix : `https://${hostname.toLowerCase()}`;
  return { url: url.replace(/^https?:\/\/(ssh\.|www\.)?github\.com$/, 'https://github.com'), owner, name };
}

/** github.com, or GitHub Enterprise Cloud on a domain of its own. */
export const isGitHubCloud = (url: string): boolean => /^https:\/\/(github\.com|[\w-]+\.ghe\.com)$/.test(url);

export function apiUrlOf({ kind, url }: Pick<Connection, 'kind' | 'url'>): string {
  if (kind === 'gitea') return `${url}/api/v1`;
  return isGitHubCloud(url) ? url.replace('://', '://api.') : `${url}/api/v3`;
}
