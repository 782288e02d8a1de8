import { formsOf, MASK, redactForms } from '../secret-forms.ts';

/** Tokens whose issuers made them recognisable. */
export const TOKEN = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /sk-(?:ant|proj|svcacct|admin)-[\w-]{20,}/,
    /sk-[A-Za-z0-9]{32,}/,
    /[sr]k_live_[A-Za-z0-9]{16,}/,
    /gh[pousr]_[A-Za-z0-9]{30,}/,
    /github_pat_\w{30,}/,
    /glpat-[\w-]{20,}/,
    /(?:npm|hf|gsk|lin_api|shpat)_[A-Za-z0-9]{30,}/,
    /pypi-AgE[\w-]{40,}/,
    /xox[abeprs]-[\w-]{20,}/,
    /A[KS]IA(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b/,
    /AIza[\w-]{35}/,
    /SG\.[\w-]{22}\.[\w-]{43}/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);

const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?=(?:\s|\\[rn])[^]{0,120}?[\w+/]{40})(?:[^]{0,12000}?(?=-----END)|[^-]*)/g;
/** A line of a key's body with no header in sight, as a search, a diff or the tail of a file shows it. */
const KEY_LINE =
  /(^[+ -]?|\d[:\t] ?)(?=[\w+/]{0,69}[g-z])(?=[\w+/]{0,69}[A-Z])[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?$/gm;
/** Each has one group: the text before the secret, which stays. */
const LABELLED = [
  PRIVATE_KEY,
  KEY_LINE,
  /(:\/\/[^\s:/@]{0,200}:)[^\s/@${<]{3,500}(?=@(?!localhost\b|127\.0\.0\.1))/g,
  /(\bAuthorization["']?\s*[:=]\s*["']?(?:Bearer|Basic|token) )[\w.~+/=-]{20,}/gi,
  /(aws_?secret_?access_?key["']?\s*[:=]\s*["']?)[A-Za-z0-9/+]{40}/gi,
  /(_authToken=)[\w.+/=-]{16,}/g,
  /(hooks\.slack\.com\/services\/)[\w/]{20,}/g,
];

/** Masks known values, and anything that is shaped like a credential. */
export function redactor(knownSecrets: string[]): (text: string) => string {
  const forms = formsOf(knownSecrets);
  return (text) => {
    const withoutKnown = redactForms(text, forms);
    return LABELLED.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), withoutKnown).replace(TOKEN, MASK);
  };
}
