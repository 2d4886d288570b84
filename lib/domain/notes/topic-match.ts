import { foldCaseAndAccents } from "../search/terms";

/** A project or area note, with the names that it goes by. */
export interface TopicNote {
  path: string;
  name: string;
  aliases: string[];
}

/**
 * Returns the note that a case's title surely names, if there is exactly one. A name of one word turns up in titles
 * about other things ("Car hire in Spain"), so it must be the whole title or its label ("Car: MOT"), unless
 * `isConfirmed` has other grounds.
 */
export function matchTitleToTopic(
  title: string,
  topics: TopicNote[],
  isConfirmed: (topic: TopicNote) => boolean = () => false,
): TopicNote | undefined {
  const whole = toWords(title);
  const label = toWords(title.split(/:| [-–—] /)[0] ?? "");
  const matches = topics.flatMap((topic) =>
    [topic.name, ...topic.aliases]
      .map(toWords)
      .filter((name) => name !== "" && ` ${whole} `.includes(` ${name} `))
      .filter((name) => name.includes(" ") || name === label || isConfirmed(topic))
      .map((name) => ({ topic, name })),
  );
  // "Tax return 2026" is a better match than "Tax return", which it contains.
  const [best, ...others] = matches.filter(
    ({ name }) => !matches.some((other) => other.name !== name && other.name.includes(name)),
  );
  return others.every(({ topic }) => topic === best?.topic) ? best?.topic : undefined;
}

function toWords(text: string): string {
  const words = foldCaseAndAccents(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.join(" ").replace(/^the /, "");
}
