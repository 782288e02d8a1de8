export async function scale(_: string) {}
