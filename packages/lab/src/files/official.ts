export interface Release {
  name: string;
  url: string;
  sha256: string;
}

export const MBPP_PLUS: Release = {
  name: 'MbppPlus-v0.2.0.jsonl.gz',
  url: 'https://github.com/evalplus/mbppplus_release/releases/download/v0.2.0/MbppPlus.jsonl.gz',
  sha256: 'af43697e8791c4c149bdfd6b489d8b5412507551ac20e28a439f650b8225db63',
};
