/** A file as the API takes it. */
export function base64Of(file: File): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(typeof reader.result === 'string' ? (reader.result.split('base64,')[1] ?? '') : '');
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Choose it again.`));
  });
}
