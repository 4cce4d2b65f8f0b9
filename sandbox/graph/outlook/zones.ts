import { GraphError } from '../route.ts';

/**
 * The IANA names that Microsoft documents, and no others, each with the Windows name that goes with it (less its
 * "Standard Time"). Windows has some forty rarer zones that the simulator does not know.
 */
const ZONES = `
  Africa/Cairo=Egypt; Africa/Casablanca=Morocco; Africa/Johannesburg=South Africa; Africa/Lagos=W. Central Africa;
  Africa/Nairobi=E. Africa; Africa/Windhoek=Namibia; America/Anchorage=Alaskan;
  America/Argentina/Buenos_Aires=Argentina; America/Asuncion=Paraguay; America/Bahia=Bahia; America/Bogota=SA Pacific;
  America/Caracas=Venezuela; America/Cayenne=SA Eastern; America/Chicago=Central; America/Chihuahua;
  America/Cuiaba=Central Brazilian; America/Denver=Mountain; America/Godthab=Greenland;
  America/Guatemala=Central America; America/Halifax=Atlantic; America/Indiana/Indianapolis=US Eastern;
  America/La_Paz=SA Western; America/Los_Angeles=Pacific; America/Mexico_City; America/Montevideo=Montevideo;
  America/New_York=Eastern; America/Phoenix=US Mountain; America/Regina=Canada Central; America/Santa_Isabel;
  America/Santiago=Pacific SA; America/Sao_Paulo=E. South America; America/St_Johns=Newfoundland; Asia/Almaty;
  Asia/Amman=Jordan; Asia/Baghdad=Arabic; Asia/Baku=Azerbaijan; Asia/Bangkok=SE Asia; Asia/Beirut=Middle East;
  Asia/Colombo=Sri Lanka; Asia/Damascus=Syria; Asia/Dhaka=Bangladesh; Asia/Dubai=Arabian; Asia/Irkutsk=North Asia East;
  Asia/Jerusalem=Israel; Asia/Kabul=Afghanistan; Asia/Karachi=Pakistan; Asia/Kathmandu=Nepal; Asia/Kolkata=India;
  Asia/Krasnoyarsk=North Asia; Asia/Magadan=Magadan; Asia/Novosibirsk=N. Central Asia; Asia/Riyadh=Arab;
  Asia/Seoul=Korea; Asia/Shanghai=China; Asia/Singapore=Singapore; Asia/Taipei=Taipei; Asia/Tashkent=West Asia;
  Asia/Tbilisi=Georgian; Asia/Tehran=Iran; Asia/Tokyo=Tokyo; Asia/Ulaanbaatar=Ulaanbaatar; Asia/Vladivostok=Vladivostok;
  Asia/Yakutsk=Yakutsk; Asia/Yangon=Myanmar; Asia/Yekaterinburg=Ekaterinburg; Asia/Yerevan=Caucasus;
  Atlantic/Azores=Azores; Atlantic/Cape_Verde=Cape Verde; Atlantic/Reykjavik=Greenwich;
  Australia/Adelaide=Cen. Australia; Australia/Brisbane=E. Australia; Australia/Darwin=AUS Central;
  Australia/Hobart=Tasmania; Australia/Perth=W. Australia; Australia/Sydney=AUS Eastern; Etc/GMT; Etc/GMT+2=UTC-02;
  Etc/GMT+11=UTC-11; Etc/GMT+12=Dateline; Etc/GMT-12=UTC+12;
  Europe/Berlin=W. Europe; Europe/Bucharest=GTB;
  Europe/Budapest=Central Europe; Europe/Istanbul=Turkey; Europe/Kaliningrad=Kaliningrad; Europe/Kyiv=FLE;
  Europe/London=GMT; Europe/Moscow=Russian; Europe/Paris=Romance; Europe/Warsaw=Central European;
  Indian/Mauritius=Mauritius; Pacific/Apia=Samoa; Pacific/Auckland=New Zealand; Pacific/Fiji=Fiji;
  Pacific/Guadalcanal=Central Pacific; Pacific/Honolulu=Hawaiian; Pacific/Kiritimati=Line Islands;
  Pacific/Port_Moresby=West Pacific; Pacific/Tongatapu=Tonga; UTC`;

const IANA_BY_NAME = new Map(
  ZONES.split(';').flatMap((entry) => {
    const [iana = '', windows] = entry.trim().split('=');
    const names = windows ? [iana, windows.startsWith('UTC') ? windows : `${windows} Standard Time`] : [iana];
    return names.map((name): [string, string] => [name.toLowerCase(), iana]);
  }),
);

/** Planted data may use any IANA name, and the label that Outlook gives to a zone of its own making. */
export function ianaZone(name: string): string {
  return name.startsWith('tzone:') ? 'UTC' : (IANA_BY_NAME.get(name.toLowerCase()) ?? name);
}

/** Refuses a zone that a request may not name. */
export function supportedZone(name: string): string {
  if (IANA_BY_NAME.has(name.toLowerCase())) return name;
  const message = `A valid TimeZone value must be specified. The following TimeZone value is not supported: '${name}'.`;
  throw new GraphError(400, 'TimeZoneNotSupportedException', message);
}
