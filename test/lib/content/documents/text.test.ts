import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { REASONS } from '../../../../shared/lib/content/documents/document.ts';
import { read, textOf } from './support.ts';

describe('text files', () => {
  it.each([
    ['utf-8', true, 'Søren;日本'],
    ['utf-16le', true, '日本語'],
    ['utf-16be', true, 'Søren;日本'],
    ['utf-16le', false, 'Имя;Сумма\nИванов;12'],
    ['utf-32le', true, 'Søren'],
    ['windows-1252', false, 'café'],
    ['windows-1252', false, `${'plain;1\n'.repeat(10_000)}Müller;12,50 €`],
    ['windows-1250', false, 'Dzień dobry, przesyłam fakturę za październik. Proszę o płatność do końca miesiąca.'],
    ['windows-1251', false, 'Имя;Сумма\nИванов;12\nПетров;4'],
    ['windows-1252', false, 'Nombre;Provincia\nNuño Cañas;Cataluña\nBegoña Viñas;España'],
    [
      'windows-1252',
      false,
      'Veuillez trouver ci-joint la facture de février. Le règlement de 90 € est dû à réception.',
    ],
    [
      'windows-1252',
      false,
      'Date,Description,Amount\n4/03/2026,Delivery charge,£12.50\n9/03/2026,Lunch with client,£48.00',
    ],
    ['utf-8', false, 'BMW;München;12'],
    ['windows-1252', false, 'BMW;München;12'],
    ['windows-1252', false, 'OTTO;Größe;Zubehör'],
    ['utf-32be', true, 'Søren'],
    ['iso-2022-jp', false, '名前,金額\n山田太郎,1200'],
    ['euc-kr', false, '이름,금액\n김철수,1200\n이영희,300'],
    ['big5', false, '姓名,金額\n陳小明,300\n林美麗,450'],
    ['windows-1250', false, 'Příjmení;Město\nŘezníček;Třebíč\nKovář;Přerov'],
    ['windows-1254', false, 'Soyadı;Şehir\nYıldız;Muğla\nÇalışkan;Kırşehir'],
    ['windows-1254', false, 'Ad;Şehir;Tutar\nYılmaz;İzmir;90\nDoğan;Eskişehir;40'],
    ['windows-1250', false, 'Nazwisko;Kwota\nMICHAŁ 12;Gdańsk\nWałęsa;Poznań'],
    ['gbk', false, '姓名,金额\n李明,300\n王强,450'],
    ['shift_jis', false, '名前,金額\n山田太郎,1200\nすずき,3'],
  ])('reads %s, with a byte order mark: %s', async (encoding, addBOM, text) => {
    expect(await textOf(iconv.encode(text, encoding, { addBOM }))).toBe(text);
  });

  it.each([
    'Date,Payee,Amount\r\n2027-01-04,HARBOUR TUGS LTD,-£412.50\r\n2027-01-05,WARD AND SONS,-£38.00\r\n2027-01-06,PORT OF HULL,-£1200.00',
    'Item,Size\r\nFilter,20 µm\r\nMesh,45 µm\r\nSieve,75 µm\r\nCloth,10 µm',
  ])('keeps the signs in English text: %#', async (text) => {
    expect(await textOf(iconv.encode(text, 'windows-1252'))).toBe(text.replaceAll('\r', ''));
  });

  it.each([
    ['windows-1250', 'Řezníček;Třebíč', 20],
    ['windows-1250', 'Wałęsa;Poznań', 2000],
    ['windows-1251', 'Иванов;Москва', 2000],
    ['windows-1252', 'Sørensen;Århus', 20],
    ['shift_jis', '山田太郎;東京都', 2000],
  ])('reads a few lines of %s among many in English', async (encoding, line, count) => {
    const text = `${'Catherine Wheeler;Southampton\n'.repeat(count)}${line}\n`.repeat(2).trim();
    expect(await textOf(iconv.encode(text, encoding))).toBe(text);
  });

  it('reads long lines of Japanese in the encoding that uses only ASCII codes', async () => {
    const text = '来週の会議の資料をお送りしますので、ご確認のうえ金曜日までにお返事をください。'.repeat(3);
    expect(await textOf(iconv.encode(text, 'iso-2022-jp'))).toBe(text);
  });

  it('follows the charset that a web page declares', async () => {
    const head = '<html><head><meta http-equiv="Content-Type" content="text/html; charset=windows-1257"></head>';
    expect(await textOf(iconv.encode(`${head}<body>Jānis</body></html>`, 'windows-1257'), 'a.html')).toBe('Jānis');
  });

  it('trusts a declared code page, and says when it had to guess', async () => {
    const bytes = iconv.encode('Łódź', 'windows-1250');
    expect(await read(bytes, 'a.csv', 'text/csv; charset=windows-1250')).toMatchObject({ text: 'Łódź', notes: [] });
    expect(await textOf(iconv.encode('ชื่อ,ราคา', 'windows-874'), 'a.csv', 'text/csv; charset=windows-874')).toBe(
      'ชื่อ,ราคา',
    );
    expect((await read(bytes, 'a.csv', 'text/csv; charset=utf-8')).notes).toEqual([
      expect.stringContaining('names no encoding'),
    ]);
  });

  it.each([
    ['windows-1252', 'Item,Price\nTea,£12'],
    ['windows-1252', 'Apellido;Ciudad\nIbáñez;Logroño\nNúñez;La Coruña'],
    ['windows-1252', 'BMW;München;12'],
    ['utf-8', 'Item,Price\nTea,£12'],
  ])('reads %s that is declared as Windows-1252', async (encoding, text) => {
    expect(await textOf(iconv.encode(text, encoding), 'a.csv', 'text/csv; charset=windows-1252')).toBe(text);
  });

  it('reads a log with color codes and a stray zero byte', async () => {
    const steps = 'The step has started.\n'.repeat(4);
    expect(await textOf(`${steps}\x1b[32mpassed\x1b[0m\0 3`)).toBe(`${steps}passed 3`);
  });

  it('reads a web page that is called a spreadsheet', async () => {
    expect(await textOf('<table><tr><td>a<td>b</table>', 'export.xls')).toBe('a | b');
  });

  it('reads an exported web page with a control code in each row', async () => {
    const row = `<tr><td style="${'color:black;'.repeat(10)}">Bolt\x02<td>12`;
    expect(await textOf(`<table>${row.repeat(32)}</table>`)).toBe('Bolt | 12\n'.repeat(32).trim());
  });

  it('refuses binary data inside a web page', async () => {
    const noise = Buffer.from(Array.from({ length: 1500 }, (_, index) => (index * 37) % 251));
    const page = Buffer.from(`<html>${'<p>A line of text.</p>'.repeat(500)}`);
    expect(await textOf(Buffer.concat([page, noise]))).toBe(REASONS.binary);
  });

  it('refuses binary data, however harmless its start', async () => {
    const noise = Buffer.from(Array.from({ length: 50_000 }, (_, index) => (index * index) % 251));
    expect(await textOf(Buffer.concat([Buffer.alloc(8000, 'a'), noise]))).toBe(REASONS.binary);
  });
});
