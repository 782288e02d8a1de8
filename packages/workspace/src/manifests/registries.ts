/** Where Node's and Python's package managers go when nothing tells them otherwise. Their lock files hold addresses there. */
export const ADDRESSED_REGISTRIES = [
  'registry.npmjs.org',
  'registry.yarnpkg.com',
  'pypi.org',
  'files.pythonhosted.org',
];
export const PUBLIC_REGISTRIES = [
  ...ADDRESSED_REGISTRIES,
  'index.crates.io',
  'repo.maven.apache.org',
  'repo1.maven.org',
];
export const CRATES_INDEX = 'github.com/rust-lang/crates.io-index';

/** Anyone can publish on these, so the host alone does not say whose code it is. */
export const SHARED_HOST = /(^|\.)(github(usercontent)?\.com|gitlab\.com|bitbucket\.org|git\.sr\.ht)$/;
