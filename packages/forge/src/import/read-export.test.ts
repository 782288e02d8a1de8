import { zipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { withoutKnown } from './known.ts';
import { IMPORT_BYTES } from './limits.ts';
import { readExport } from './read-export.ts';

const BODY = 'Open the café page; press "Pay".\nIt shows 3,50 € twice.';
const ROWS = [
  ['Title', 'Description', 'Status'],
  ['Pay button, charged twice', BODY, 'Open'],
  ['検索が遅い', '', ''],
  ['Old banner', 'Gone', 'Done'],
];
const OPEN = [
  { title: 'Pay button, charged twice', body: BODY },
  { title: '検索が遅い', body: '' },
];

const csv = (rows = ROWS, options = {}) => Papa.unparse(rows, { newline: '\n', ...options });
const read = (file) => readExport(Buffer.from(file));
const xlsx = (sheets) => writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

describe('a file as people save it gives the same tickets as a clean one', () => {
  test.each(
    Object.entries({
      'semicolons and Windows line ends': () => csv(ROWS, { delimiter: ';' }).replaceAll('\n', '\r\n'),
      'tabs in UTF-16': () => Buffer.from(`\uFEFF${csv(ROWS, { delimiter: '\t' })}`, 'utf16le'),
      'a byte-order mark before a quote': () => `\uFEFF${csv(ROWS, { quotes: true })}`,
      'a space after each comma': () => csv(ROWS, { delimiter: ', ', quotes: true }),
      "Excel's separator line": () => `sep=;\n${csv(ROWS, { delimiter: ';' })}`,
      'another letter case': () => csv([[' TITLE ', 'description', 'STATUS'], ...ROWS.slice(1)]),
      'repeated columns': () => csv(ROWS.map((row) => [...row, ...row])),
      'empty rows and columns': () => csv(ROWS.flatMap((row) => [['', ...row, ''], [], ['', '', '', '', '']])),
      'a title above the header': () => `Summary\nBacklog, week 3\n\n${csv(ROWS, { delimiter: ';' })}`,
      'two files joined': () => csv([ROWS[0], ROWS[1], ROWS[0], ROWS[2], ROWS[3]]),
      'a workbook with a sheet of notes': () =>
        xlsx({ Notes: [['Name'], ['Kept here']], Work: [['Backlog'], [], ...ROWS] }),
    }),
  )('%s', async (_, make) => {
    const [clean, saved] = [await read(csv()), await read(await make())];
    expect(saved).toMatchObject({ tickets: OPEN, skipped: [{ reason: 'It is finished (Done)' }] });
    expect(saved.tickets.map(({ sourceKey }) => sourceKey)).toEqual(clean.tickets.map(({ sourceKey }) => sourceKey));
  });

  test('a single column needs no quotes around its commas', async () => {
    expect((await read('Title\nOne, two\nThree')).tickets).toMatchObject([{ title: 'One, two' }, { title: 'Three' }]);
  });
});

describe('trackers', () => {
  test("Jira's category decides what is finished, and repeated columns hold its labels", async () => {
    const file = csv([
      [
        'Summary',
        'Issue key',
        'Issue id',
        'Status',
        'Project description',
        'Priority',
        'Labels',
        'Labels',
        'Status Category',
      ],
      ["'-1 items shown", 'WEB-4', '1004', 'Resolved', 'The shop', 'Highest', 'cart', 'ui', 'In Progress'],
      ['Banner', 'WEB-5', '1005', 'Live', 'The shop', 'Low', '', '', 'Done'],
      ['Generated on Monday'],
    ]);
    expect(await read(file)).toMatchObject({
      tracker: 'jira',
      tickets: [{ key: 'WEB-4', title: '-1 items shown', body: '', labels: ['cart', 'ui'], priority: 0 }],
      skipped: [
        { row: 3, reason: 'It is finished (Live)' },
        { row: 4, reason: 'It has no issue key' },
      ],
    });
  });

  test("Linear's dates mark a status with a team's own name as finished", async () => {
    const file =
      'ID,Title,Status,Cycle Number,Completed\nENG-1,Cart,Todo,,\nENG-2,Banner,In the wild,,2026-03-01T10:00:00Z';
    expect(await read(file)).toMatchObject({ tracker: 'linear', tickets: [{ key: 'ENG-1' }], skipped: [{ row: 3 }] });
  });

  test("Azure DevOps' HTML and tree levels become text", async () => {
    const file = csv([
      ['ID', 'Work Item Type', 'Title 1', 'Title 2', 'Repro Steps', 'Priority'],
      [7, 'Bug', '', 'Cart', '<div>Type&nbsp;&lt;b&gt;</div><div>Pay</div>', 1],
    ]);
    expect((await read(file)).tickets).toMatchObject([
      { key: '7', title: 'Cart', body: '## Steps to reproduce\n\nType\u00a0<b>\nPay', priority: 0 },
    ]);
  });

  test("GitLab's merge requests are skipped", async () => {
    const { skipped } = await read('Title,Source Branch,Author Username,State\nBump,bump,bot,opened');
    expect(skipped).toEqual([{ row: 2, reason: 'It is a merge request' }]);
  });

  const issues = [
    { number: 1, title: 'Cart ][', body: 'Shown<!-- hidden -->', state: 'OPEN', labels: [{ name: 'bug' }] },
    { number: 2, title: 'Banner', state: 'CLOSED' },
    { number: 3, title: 'Bump', url: 'https://github.com/acme/shop/pull/3' },
  ];
  test.each([
    ['a list', JSON.stringify(issues)],
    ['pages one after another', issues.map((issue) => JSON.stringify([issue])).join('')],
    ['pages in a list', JSON.stringify(issues.map((issue) => [issue]))],
    ['lines', issues.map((issue) => JSON.stringify(issue)).join('\n')],
    ['a search', JSON.stringify({ total_count: 3, items: issues })],
  ])("GitHub's JSON as %s", async (_, file) => {
    expect(await read(file)).toMatchObject({
      tickets: [{ key: '1', title: 'Cart ][', body: 'Shown', labels: ['bug'] }],
      skipped: [{ reason: 'It is finished (closed)' }, { reason: 'It is a pull request' }],
    });
  });
});

test.each([
  ['an empty file', () => '\n', /is empty/],
  ['no title column', () => 'ID,Type,Owner\n1,Task,Done', /No column is headed Title.*"ID,Type,Owner"/],
  ['a cut file', () => csv().slice(0, 80), /^Row 2 has a quotation mark/],
  ['an unquoted separator', () => 'Title,Status\nOne,Open\nTwo, or three,Open', /^Row 3 has more cells/],
  ['two titles', () => 'Title,Title\nOne,Two', /two "Title" columns.*row 2/],
  ['one id twice', () => 'ID,Title\n1,One\n1,Two', /^Rows 2 and 3 have the same id/],
  ['a legacy encoding', () => Buffer.from('Title\nCafé', 'latin1'), /not UTF-8/],
  ['cut JSON', () => '[{"title": "One"', /not valid JSON/],
  ['other JSON', () => '[{"name": "One"}]', /^Item 1 is not a GitHub issue/],
  ['two sheets of tickets', () => xlsx({ Now: ROWS, Later: ROWS }), /"Now", "Later"/],
  ['a cut workbook', async () => (await xlsx({ Now: ROWS })).subarray(0, 900), /not a whole xlsx/],
  [
    'a workbook that unpacks to too much',
    () => claimingSize(zipSync({ 'a.xml': Buffer.alloc(99) }, { level: 0 }), 1e9),
    /unpacks to over/,
  ],
  [
    'a value in a far corner',
    () => xlsx({ Now: [['Title'], ...Array(30_000).fill([]), [...Array(999).fill(null), 'x']] }),
    /cell ALL30002/,
  ],
  ['too many bytes', () => Buffer.alloc(IMPORT_BYTES + 1), /over the limit of 50 MB/],
  ['too many rows', () => `Title\n${'a\n'.repeat(50_001)}`, /over 50,000 rows/],
])('%s is refused with its cause', async (_, make, cause) => {
  expect(await read(await make())).toEqual({ kind: 'unreadable', message: expect.stringMatching(cause) });
});

function claimingSize(zip, size) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(size, bytes.indexOf('PK\x01\x02') + 24);
  return bytes;
}

describe('a second import', () => {
  const again = async (first, second) => {
    const known = (await read(first)).tickets.map((ticket, i) => ({ ...ticket, id: i + 1 }));
    return withoutKnown(await read(second), known);
  };

  test('knows a row with no id by its title, and keeps namesakes apart', async () => {
    const { tickets, skipped } = await again(
      'Title,Notes\nTypo,Cart',
      'Title,Notes\nTypo,In the cart\nTypo,Footer\nTypo,Footer',
    );
    expect(tickets).toMatchObject([{ body: 'Footer' }]);
    expect(skipped.map(({ reason }) => reason)).toEqual(['It is already imported as ticket 1', 'It repeats row 3']);
  });

  test('tells two spreadsheets with the same ids apart, and knows each again though a title was edited', async () => {
    const known = [];
    async function imported(...titles) {
      const { tickets } = withoutKnown(
        await read(csv([['ID', 'Title'], ...titles.map((title, i) => [i + 1, title])])),
        known,
      );
      for (const ticket of tickets) known.push({ ...ticket, id: known.length + 1 });
      return tickets.map(({ title }) => title);
    }
    await imported('Cart', 'Banner');
    expect(await imported('Search', 'Footer')).toEqual(['Search', 'Footer']);
    expect(await imported('Search', 'The footer', 'Menu')).toEqual(['Menu']);
    expect(await imported('The cart', 'Banner', 'Logo')).toEqual(['Logo']);
  });

  test("knows an issue with or without its address, and not another project's of the same number", async () => {
    const issue = (project) =>
      JSON.stringify([{ number: 1, title: 'Cart', url: project && `https://github.com/${project}/issues/1` }]);
    expect((await again(issue(null), issue('acme/shop'))).tickets).toHaveLength(0);
    expect((await again(issue('acme/shop'), issue(null))).tickets).toHaveLength(0);
    expect((await again(issue('acme/shop'), issue('acme/site'))).tickets).toHaveLength(1);
  });
});
