/** `import prompt from './coder.md?raw'` gives the file's text, in tests and in the bundles. */
declare module '*?raw' {
  const text: string;
  export default text;
}
