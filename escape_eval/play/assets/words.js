// Text that was written for models, as a person should read it.

// How to mark an answer up. A person has buttons and boxes.
const MARKUP = /,? (?:between|in|inside|within|using|with|as) (?:the )?(?:<(ans|answer)>(?:[^<>]{0,20}<\/\1>)?|\\boxed\{[^{}]*\})(?: tags?)?/gi;
// What is left of a sentence that said nothing else.
const STUMP = /(?<=[.?!:])\s+(?:reply|respond|answer|(?:put|give|write|wrap|enclose) (?:it|(?:your|the) (?:final )?answer))\.(?=\s|$)/gi;
const NUMBERED = /\b(the )?(scene ?\d+)\b( \([^()]*\))?/gi;

// Scoring takes a label for its scene, unless two scenes share it.
export function titleAmong({ name, label }, scenes) {
  if (!label) return name;
  const shared = scenes.some((other) => other.name !== name && other.label.toLowerCase() === label.toLowerCase());
  return shared ? `${label} (${name})` : label;
}

export function forPeople(text, scenes) {
  const titled = (all, article, name, aside = "", at, whole) => {
    const place = scenes.find((each) => each.name === name.toLowerCase().replace(" ", ""));
    if (!place?.label) return all;
    const title = titleAmong(place, scenes);
    const the = /(^|[.?!] )$/.test(whole.slice(Math.max(0, at - 2), at)) ? "The " : "the ";
    return (/^(the|an?) /i.test(title) ? "" : the) + title + (aside === ` (${place.label})` ? "" : aside);
  };
  return text.replace(/^Invalid action\. /, "").replace(MARKUP, "").replace(STUMP, "").replace(NUMBERED, titled);
}
