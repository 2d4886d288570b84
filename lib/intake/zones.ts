import { findIana } from "windows-iana";
import { type Component, textOfValue } from "./ical";
import { instantIn } from "./times";

/** The IANA name for a calendar's zone: by its name, its Windows name, or the offsets that the file gives it. */
export function zoneNamed(name: string, definitions: Component[], ownZone: string): string {
  const names = [name, /[A-Z]\w+\/[\w/+-]+$/.exec(name)?.[0], ...findIana(name)].filter(
    (one) => one !== undefined,
  );
  const definition = definitions.find(({ properties }) =>
    properties.some(({ name: key, value }) => key === "TZID" && textOfValue(value) === name),
  );
  // Programs use an abbreviation such as EST all year round, so the file's own offsets say more.
  const known = names.find(isZone);
  const found = known?.includes("/")
    ? known
    : ((definition && zoneLike(definition, ownZone)) ?? known ?? zoneAt(name));
  if (!found) throw new Error(`its time zone, "${name}", is not one that Docket knows`);
  return found;
}

/** `Intl` also takes names such as PST and IST, in which times cannot then be worked out. */
function isZone(name: string): boolean {
  try {
    return /^[a-z][\w/+-]*$/i.test(name) && Boolean(instantIn(name, "2000-01-01"));
  } catch {
    return false;
  }
}

/** For a name that is only an offset in hours. IANA's names for those have the opposite sign. */
function zoneAt(name: string): string | undefined {
  if (/\/utc$/i.test(name)) return "UTC";
  const [, sign, hours] = /^(?:GMT|UTC)? ?([+-])(\d\d?)(?::?00)?$/i.exec(name) ?? [];
  return [`Etc/GMT${sign === "+" ? "-" : "+"}${Number(hours)}`].find(isZone);
}

function zoneLike({ components }: Component, ownZone: string): string | undefined {
  const offsetIn = (part: string) =>
    components
      .findLast(({ name }) => name === part)
      ?.properties.find(({ name }) => name === "TZOFFSETTO")
      ?.value.trim()
      .slice(0, 5);
  const standard = offsetIn("STANDARD");
  if (!standard) return undefined;
  if (standard === "+0000" && (offsetIn("DAYLIGHT") ?? standard) === standard) return "UTC";
  const wanted = [standard, offsetIn("DAYLIGHT") ?? standard].sort().join();
  const offsetsOf = (timeZone: string) => {
    const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    return [0, 6]
      .map(
        (month) =>
          /[+-]\d\d:\d\d/.exec(format.format(Date.UTC(2025, month, 15)))?.[0].replace(":", "") ?? "+0000",
      )
      .sort()
      .join();
  };
  // Zones with the same offsets can change their clocks on different days, so the likeliest come first.
  const likely = [
    ownZone,
    "Europe/London",
    "Europe/Berlin",
    "Europe/Helsinki",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Los_Angeles",
    "Australia/Sydney",
    "Pacific/Auckland",
  ];
  return [...likely, ...Intl.supportedValuesOf("timeZone")].find((zone) => offsetsOf(zone) === wanted);
}
