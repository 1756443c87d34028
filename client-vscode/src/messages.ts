/** In a notification, VS Code would make `[text](command:...)` from a user's file a link. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
