/**
 * Shell lines that send `signal` to the script's process group once its standard input closes. With a pipe from the
 * parent as that input, whatever the script goes on to `exec` cannot outlive the parent, even one killed outright.
 */
export function lifeline(signal: 'INT' | 'KILL'): string {
  return `exec 4<&0\n( (read -r _ <&4; kill -s ${signal} 0) >/dev/null 2>&1 & )\nexec 4<&-\n`;
}
