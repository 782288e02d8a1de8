import { expect, test } from 'vitest';
import { requirementsIn } from './requirements.ts';

const SETUP_PY = `setup(
    python_requires=">=3.9",
    install_requires=[
        "first[fast]>=1",  # see [the notes]
        # "dropped",
        'second; python_version < "3.11"',
    ],
    extras_require={"test": ["third"]})`;
const SETUP_CFG = '[options]\npython_requires = >=3.9\ninstall_requires =\n  first\n  second # why\nzip_safe = no\n';

test('every list of setup.py and setup.cfg is read, and nothing else in them', () => {
  expect(requirementsIn('setup.py', SETUP_PY)).toEqual(['first[fast]>=1', 'second; python_version < "3.11"', 'third']);
  expect(requirementsIn('setup.cfg', SETUP_CFG)).toEqual(['first', 'second']);
});
