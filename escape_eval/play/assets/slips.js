// A slip of the finger should not cost an attempt.
import { count } from "./dom.js";

// As scoring reads a code: signs count only where there is nothing else.
export function symbolsOf(text) {
  const plain = text.normalize("NFKC").toUpperCase();
  return [...(plain.replace(/[^\p{L}\p{N}]/gu, "") || plain.replace(/[\s,]/g, ""))];
}

export const wasTried = (reply, tried) => tried.some((other) => symbolsOf(other).join("") === symbolsOf(reply).join(""));

// Why a code cannot be meant, or null. The player still has the last word.
export function doubtAbout(code, { question: { length }, keypad: { keys } }) {
  const symbols = symbolsOf(code);
  const stray = keys && symbols.find((symbol) => !keys.toUpperCase().includes(symbol));
  if (stray) return `This keypad has no ${/\p{L}/u.test(stray) ? "letter " : ""}${stray}.`;
  if (!length || symbols.length === length) return null;
  return `This takes ${count(length, "symbol")}${/[*#]/.test(keys) ? ", signs apart" : ""}.`;
}
