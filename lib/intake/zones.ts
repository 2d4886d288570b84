import { findIana } from "windows-iana";
import { isTimeZone } from "@/lib/domain/agenda/time";
import { type Component, textOfValue } from "./ical";

/** The IANA name for a calendar's zone: by its name, its Windows name, or the offsets that the file gives it. */
export function zoneNamed(name: string, definitions: Component[], ownZone: string): string {
  const names = [name, /[A-Z]\w+\/[\w/+-]+$/.exec(name)?.[0], ...findIana(name)];
  const definition = definitions.find(({ properties }) =>
    properties.some(({ name: key, value }) => key === "TZID" && textOfValue(value) === name),
  );
  const found = names.find((one) => one && isTimeZone(one)) ?? (definition && zoneLike(definition, ownZone));
  if (!found) throw new Error(`its time zone, "${name}", is not one that Docket knows`);
  return found;
}

function zoneLike({ components }: Component, ownZone: string): string | undefined {
  const offsetIn = (part: string) =>
    components
      .findLast(({ name }) => name === part)
      ?.properties.find(({ name }) => name === "TZOFFSETTO")
      ?.value.trim()
      .slice(0, 5);
  const standard = offsetIn("STANDARD");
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
