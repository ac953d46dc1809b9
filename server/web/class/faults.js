// What the class's page and the student's say of a program that forfeits its games.

/** For each cause, the words after one forfeit and after several in a row. */
const WORDS = new Map([
  ["timeout", ["timed out", "keeps timing out"]],
  ["illegal", ["made an illegal move", "keeps making illegal moves"]],
  ["disconnect", ["dropped out of a game", "keeps dropping out"]],
]);

/**
 * The words that follow "your program".
 * @param {{ cause: string, games: number }} fault
 */
export function wordsOf({ cause, games }) {
  const [once, often] = WORDS.get(cause) ?? ["forfeited a game", "keeps forfeiting"];
  return games > 1 ? often : once;
}
