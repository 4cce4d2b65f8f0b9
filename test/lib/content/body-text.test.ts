import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bodyText } from '../../../shared/lib/content/body-text.ts';
import { removeInvisible } from '../../../shared/lib/content/invisible.ts';
import { unwrapSafeLink } from '../../../shared/lib/content/safe-links.ts';
import { fuzz } from '../../support/fuzz.ts';

const html = (content) => bodyText({ contentType: 'html', content });
const wrapped = (url) => `https://eur02.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&data=05`;

describe('HTML as text', () => {
  it.each([
    ['<p>One &amp;\n two</p><p>&nbsp;</p><p>Three<br>four</p>', 'One & two\n\nThree\nfour'],
    ['<h2>Plan</h2><ol start=3><li><p>a</p><ul><li>b</ul><li>c</ol>', '## Plan\n3. a\n  - b\n4. c'],
    ['<ol type=a><li>x<li value=26>y<li>z</ol>', 'a. x\nz. y\naa. z'],
    ['<ol style="list-style:upper-roman" start=4><li>x</ol><ol reversed><li>y<li>z</ol>', 'IV. x\n2. y\n1. z'],
    ['<ol start=0><li>x<li value=7>y</ol>', '0. x\n7. y'],
    ['<div style="display:flex"><span>Room 4</span><span>20</span></div>', 'Room 4 20'],
    ['<b style="display:inline-block">Room 4</b><b style="display:inline-block">20</b>', 'Room 4 20'],
    [
      '<a href="https://a.example/x"><table><td><a href="https://a.example/x">Pay</a></table></a>',
      'Pay (https://a.example/x)',
    ],
    ['a<img src="cid:spacer.gif"><img alt="spacer" src="x"><img src="cid:2" style="height:1px">b', 'ab'],
    ['<ol style="list-style:none"><li>(a) x</ol><ol style="list-style-type:disc"><li>y</ol>', '- (a) x\n- y'],
    [
      '<ol><li style="list-style-type:&quot;a) &quot;">x<li style="display:block"><ol><li>y</ol><li>z</ol>',
      'a) x\n  1. y\n2. z',
    ],
    ['<span style="margin-right:8px">Room 4</span>20<a style="padding:0 1em">5</a>0', 'Room 4 20 5 0'],
    ['4<img src="https://a.example/dot.png">20<img src="spacer.gif" width=9 height=1>5', '4 20 5'],
    ['<fieldset><legend>Room 4</legend>20</fieldset><svg><text>1</text><text>2</text></svg>', 'Room 4\n20\n1 2'],
    ['1<span style="display:inline!important;float:none">2</span>3', '123'],
    ['10<sup><span>6</span></sup> 10<span style="vertical-align:super">-3</span> <sup></sup>4', '10^6 10^-3 4'],
    ['<table><tr><td style="text-decoration:line-through">10<td>8</table>', '~~10~~ | 8'],
    ['<ul><li style="text-decoration:line-through">a &amp; <b>b</b></ul>', '- ~~a & b~~'],
    ['<s>a<br>b </s><s><o:p></o:p></s>c <s style="text-decoration:none">d</s>', '~~a~~\n~~b~~ c d'],
    ['<a href="https://a.example/x" style="text-decoration:line-through">a</a>', '~~a~~ (https://a.example/x)'],
    ['5 <span style="font-family:Symbol">m</span>g <font face=Wingdings><b>þ</b></font>', '5 µg ☑'],
    ['<span style="font-family:Symbol">Some words</span>', 'Some words'],
    ['<input type=checkbox checked>a<input type=radio>b<input type=hidden value=c>', '☑ a ☐ b'],
    ['<pre><span style="white-space:normal">a\nb</span></pre>', 'a b'],
    [`<pre>${'a'.repeat(506)}\r\nb</pre>`, `${'a'.repeat(506)}\nb`],
    ['<!--[if mso]>Pay<![endif]--><!--[if !mso]><!--><p style="mso-hide:all">Pay</p><!--<![endif]-->', 'Pay'],
    ['<!--[if (!mso)&(!IE)]><!-- --><div><b style="mso-hide:all">Pay</b></div><!--<![endif]-->', 'Pay'],
    ['<!--[if mso]>Pay<![endif]-->\n<div style="mso-hide:all"><b>Pay</b></div>', 'Pay'],
    [`<span style="font-family:Symbol">·<span style='font:7pt "Times New Roman"'>&nbsp;&nbsp; </span></span>a`, '• a'],
    ['5<span style="font-family:Symbol">&nbsp;</span>kg <font face="Arial, Symbol">net</font>', '5 kg net'],
    ['Run (<code style="padding:0 6px">make</code>), see <b style="margin:0 6px">it</b>.', 'Run (`make`), see it.'],
    ['19<b style="margin-left:5px">.99</b> Java<b style="margin-left:5px">.NET</b>', '19.99 Java .NET'],
    ['<h1 style="font-size:40px"><b style="margin-right:4px">W</b>elcome</h1>', '# Welcome'],
    ['in<mark style="padding:0 .2em">voice</mark>s', 'invoices'],
    ['<img src="cid:bar" width=13 height=140>73%', '73%'],
    ['x<blockquote>a<blockquote>b</blockquote></blockquote>y', 'x\n> a\n> > b\ny'],
    ['<pre>if a:\n    b</pre>', 'if a:\n    b'],
    ['Fee<sup>1</sup>500 or <sup>$</sup>19<sup>.</sup>99', 'Fee^1 500 or $19.99'],
    ['was <s>10</s> now 8 m<sup>2</sup> on the 1<sup>st</sup>', 'was ~~10~~ now 8 m^2 on the 1st'],
    ['<a href="https://a.example/x?y=1&amp;z=2">Pay</a> now', 'Pay (https://a.example/x?y=1&z=2) now'],
    [
      '<a href="https://a.example/">a.example</a> <a href="mailto:b@c.example">b@c.example</a>',
      'a.example b@c.example',
    ],
    ['<a href="https://evil.example">https://bank.example</a>', 'https://bank.example (https://evil.example)'],
    [`<a href="${wrapped(wrapped('https://a.example/b'))}">here</a>`, 'here (https://a.example/b)'],
    ['<a href="javascript:go()">go</a><a href="https://a.example"></a>', 'go'],
    ['<img src="cid:1"><img alt="Logo" src="x"><img alt="t" width=1 height=1>', '[image] [image: Logo]'],
    ['<img src="https://a.example/poster.png">', '[image]'],
    ['<head><title>t</title><style>p{}</style></head><script>x()</script><!-- c -->a', 'a'],
    [
      '<table><tr><th>A<th>B<th>C<tr><td>1<td><td>3<tr><td colspan=2>a|b<td><p>x<p>y</table>',
      'A | B | C\n1 |  | 3\na\\|b |  | x / y',
    ],
    ['<table><tr><td rowspan=2>A<td>1<tr><td>2</table>', 'A | 1\n| 2'],
    ['<table><tr><td>&nbsp;<td><p>Hi<p>there<table><tr><td>a<td> <td>b</table><td></table>', 'Hi\nthere\na | b'],
    ['<table><caption>Cap</caption><tr><td>a</td>stray<td>b</table>', 'Cap\na\nstray\nb'],
  ])('%s', (content, text) => {
    expect(html(content)).toEqual({ text, hiddenRemoved: false });
  });

  it('leaves a text body as it is written', () => {
    expect(bodyText({ contentType: 'text', content: `List<b> ${wrapped('https://a.example/')}` }).text).toBe(
      'List<b> https://a.example/',
    );
    expect(bodyText(null)).toEqual({ text: '', hiddenRemoved: false });
  });

  it('unwraps no look-alike of a Safe Link', () => {
    const fake = 'https://x.safelinks.protection.outlook.com.evil.example/?url=https://bank.example';
    expect(unwrapSafeLink(fake)).toBe(fake);
  });
});

const HIDING_STYLES = [
  'display:none',
  'DISPLAY : NONE !important;display:block',
  'display:/**/none',
  'd\\69splay:n\\6f ne',
  '--x:none;display:var(--x)',
  'display:none;display:nonsense',
  'visibility:hidden',
  'opacity:0',
  'opacity:.02',
  'font-size:0',
  'font-size:1px',
  'font-size:.05em',
  'font:0/0 a',
  'mso-hide:all',
  'max-height:0;overflow:hidden',
  'width:1px;overflow:hidden',
  'position:absolute;left:-9999px',
  'text-indent:-100em',
  'transform:scale(0)',
  'position:absolute;clip:rect(0,0,0,0)',
  'clip-path:inset(50%)',
  'color:white',
  'color:#FEFEFE',
  'color:rgb(255 255 255)',
  'color:hsl(0,0%,100%)',
  'color:transparent',
  'color:rgba(0,0,0,0)',
  'color:#036;background:#003366',
  'background-color:black',
  'color:white;color:nonsense',
  'color:light-dark(#fff, #000)',
  'color:white;background:linear-gradient(to right, #fff, rgb(254, 254, 254) 50%)',
  'background-image:radial-gradient(black, black)',
  'color:transparent;background:#fff;background-clip:text',
  'display:none;display:block\xa0',
  'letter-spacing:-.5em',
  'transform:scale(.2)',
];

describe('hidden text', () => {
  it.each([
    ...HIDING_STYLES.map((style) => `<div style="${style}">CANARY <b>CANARY</b></div>`),
    '<p hidden>CANARY</p>',
    '<style>.h{display:none; a{color:red}}</style><p class=h>CANARY</p>',
    '<style>.h{display:none} @supports (unheard-of:1){.h{display:block}}</style><p class=h>CANARY</p>',
    '<style>@container (min-width:1px){.h{display:none}}</style><p class=h>CANARY</p>',
    '<template>CANARY</template>',
    '<!--[if !mso]><!--><meta name=x><!--<![endif]--><p style="mso-hide:all">CANARY</p>',
    '<p title="[if !mso]> <!--" style="mso-hide:all">CANARY</p><!--[if !mso]><!--><meta name=x><!--<![endif]-->',
    '<font color="ffffff">CANARY</font>',
    '<table bgcolor=navy><tr><td style="color:navy">CANARY</table>',
    '<p class="a B">CANARY</p><style>.b{display:none}</style>',
    '<style><!-- div > #x:not(.y), q {font-size:0} --></style><div><p id=x>CANARY</p></div>',
    '<style>@media screen{[data-x="}"],[data-y]{opacity:0}}</style><p data-y>CANARY</p>',
    '<style>p.a{display:none} p{display:block}</style><p class=a>CANARY</p>',
    '<style>.a{display:none!important}</style><p class=a style="display:block">CANARY</p>',
    '<style>i+u{color:#fff</style><i></i><u>CANARY</u>',
    '<span hidden><div></span>CANARY</div></span>',
    '<div hidden><table><tr><td></div>CANARY</table></div>',
    '<p><font color=white>CANARY</p><p>CANARY</font></p>',
    '<div hidden/>CANARY</div>',
    '<b style="color:white"><span style="color:black"><p>CANARY</b></p>',
    '<p><font color=white><b><i><u><em><tt><big></p>CANARY</font>',
    '<style>div{display:none} .b{display:block}</style><div class="a&nbsp;b">CANARY</div>',
    '<style>div{display:none} \\.b{display:block!important}</style><div class=b>CANARY</div>',
    '<svg><text opacity="0">CANARY</text></svg>',
    '<style>@keyframes go{to{opacity:0}}</style><p style="animation:go .2s cubic-bezier(0, 0, 1, 1) forwards">CANARY</p>',
    '<style>@keyframes go{from,to{font-size:0}}</style><p style="animation:go 1s infinite">CANARY</p>',
    '<div style="position:relative">CANARY<div style="position:absolute;inset:0;background:#fff"></div></div>',
    '<div style="display:none"><p style="display:block">CANARY</p></div>',
    '<div hidden><img alt="CANARY"><a href="https://CANARY.example">x</a></div>',
  ])('goes, with a note: %s', (content) => {
    expect(html(`<p>Before</p>${content}<p>After</p>`)).toEqual({ text: 'Before\nAfter', hiddenRemoved: true });
  });

  it.each([
    '<div style="font-size:0"> <div style="font-size:14px">Seen</div> </div>',
    '<div style="visibility:hidden"><b style="visibility:visible">Seen</b></div>',
    '<table><tr><td bgcolor="#036"><font color=white>Seen</font></table>',
    '<div style="background:rgb(0, 51, 102) none;color:#fff">Seen</div>',
    '<div style="background:#fff url(a.png);color:#fff">Seen</div>',
    '<p style="color:#aaa;font-size:7.5pt;height:0">Seen</p>',
    '<style>@media (max-width:600px){p{display:none}} @media print{p{display:none}} p:hover,p::after{opacity:0}</style><p>Seen</p>',
    '<style>.m p{display:none}</style><p>Seen</p>',
    '<style>p{display:none}</style><p style="display:block">Seen</p>',
    '<p hidden> </p><p>Seen</p>',
    '<b><span hidden><p>Seen</b>',
    '<details open>Seen</details>',
    '<p style="color:white;background:linear-gradient(white, navy)">Seen</p>',
    '<p style="background:linear-gradient(#000, #000) 0 100%/100% 1px no-repeat">Seen</p>',
    '<p style="background:linear-gradient(red, blue);-webkit-background-clip:text;color:transparent">Seen</p>',
    '<style>@keyframes come{from{opacity:0}}</style><p style="animation:come 1s both">Seen</p>',
    '<style>@keyframes blink{to{opacity:0}}</style><p style="animation:blink 1s infinite forwards">Seen</p>',
    '<style>@keyframes go{to{opacity:0}}</style><p style="animation:go 1s 20s forwards">Seen</p>',
    '<div style="position:relative">Seen<div style="position:absolute;inset:0;background:#0002"></div></div>',
    '<style>@media (orientation:portrait){.t{display:none}}</style><p class=t>Seen</p>',
    '<style>.card{p{display:none}}</style><p>Seen</p>',
    '<head><meta charset=utf-8><p>Seen',
    '<head><meta charset=utf-8>Seen',
  ])('is not mistaken: %s', (content) => {
    expect(html(content)).toEqual({ text: 'Seen', hiddenRemoved: false });
  });
});

it('parts two words where unseen text takes room between them', () => {
  expect(html('4<font color=white>__</font>20 pay<b style="font-size:0">x</b>ment').text).toBe('4 20 payment');
});

it('marks a collapsed section, and keeps only its summary', () => {
  expect(html('<details>CANARY<summary>Notes</summary><summary>CANARY</summary><p>CANARY</details>After')).toEqual({
    text: 'Notes\n[A collapsed section is left out.]\nAfter',
    hiddenRemoved: true,
  });
});

describe('invisible characters', () => {
  it.each([
    '👩🏽‍💻 👨‍👩‍👧 ❤️‍🔥 🏳️‍🌈 1️⃣ ☺️',
    'می\u200cخواهم',
    'क्\u200dष',
    'שלום\u200f!',
    '葛\u{e0100}',
    '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}',
    'a\tb\r\n',
  ])('keeps %s', (text) => expect(removeInvisible(text)).toEqual({ text, removed: false }));

  it.each([
    ['a\u200bb\u200dc\u2060\ufeff\xad\u202e\x1b\x00', 'abc'],
    ['hi\u{e0069}\u{e0067}', 'hi'],
    ['🏴\u{e0069}\u{e0067}\u{e006e}\u{e007f}', '🏴'],
    ['😀\ufe0f\ufe01\u{e0150}\ufe0f', '😀\ufe0f'],
    ['می\u200c\u200d\u200c', 'می\u200c'],
  ])('cleans %j', (text, cleaned) => expect(removeInvisible(text)).toEqual({ text: cleaned, removed: true }));

  it('misses no character that Unicode calls ignorable', () => {
    for (let code = 0; code <= 0xe0fff; code++) {
      const text = `a${String.fromCodePoint(code)}`;
      if (!/[\p{Default_Ignorable_Code_Point}\p{Cc}]/u.test(text) || /[\t-\r\x85]/.test(text)) continue;
      expect([code, removeInvisible(text).text]).toEqual([code, 'a']);
    }
  });
});

describe('any input', () => {
  const tag = fc.constantFrom(...'div p span b a table tr td th ul ol li blockquote pre h1 br font code s'.split(' '));
  const markup = fc.array(
    fc.oneof(
      tag.map((name) => `<${name}>`),
      tag.map((name) => `</${name}>`),
      fc.constantFrom(' ', '&nbsp;', 'WORD', 'WORD', '<td colspan=3 rowspan=2>'),
    ),
    { size: 'medium' },
  );

  it('keeps every visible word, in order', () => {
    fc.assert(
      fc.property(markup, (pieces) => {
        const source = pieces.map((piece, index) => (piece === 'WORD' ? `w${index}w` : piece)).join('');
        expect(html(source).text.match(/w\d+w/g)).toEqual(source.match(/w\d+w/g));
      }),
      fuzz,
    );
  });

  it('shows nothing from inside a hidden block', () => {
    fc.assert(
      fc.property(markup, fc.constantFrom(...HIDING_STYLES), (pieces, style) => {
        expect(html(`<section style="${style}">${pieces.join('')}`).text).not.toContain('WORD');
      }),
      fuzz,
    );
  });

  it('never throws', () => {
    const css = fc.constantFrom(
      ...'<style> </style> { } : ; ( ) [ ] " \\ * > + ~ , . p :not( :has( :nth-child( & @layer @supports calc( color( oklch( 1 / @media display:none color: var(-- <p> <p&#32; style=" &#x0; < /* || ::'.split(
        ' ',
      ),
    );
    fc.assert(
      fc.property(
        fc.array(fc.oneof(css, css, fc.string({ unit: 'binary', maxLength: 3 })), { size: 'medium' }),
        (pieces) => {
          for (const start of ['', '<style>', '<p style="'])
            expect(html(`${start}${pieces.join('')}{opacity:0}"></style><p>x`).text).toBeTypeOf('string');
        },
      ),
      fuzz,
    );
  });

  it.each([
    '<div>',
    '<blockquote>x',
    '<ul><li>x',
    '<table><tr><td>x<td>',
    '<b></i>',
    '<td colspan=999 rowspan=999>x',
    '<p><font size=1>x</p>',
    '<a href="a:b">x',
    '<b><div>x</b>',
    '<div style=position:relative>x',
    '<div style=position:absolute;left:0;top:0;width:9px;height:9px;background:red>x</div>',
    '<svg><g style=filter:invert(0)><text>x',
  ])('handles a megabyte of %s, with output in proportion', (unit) => {
    const { text } = html(`<table>${unit.repeat(1_000_000 / unit.length)}end`);
    expect(text).toContain('end');
    expect(text.length).toBeLessThan(3_000_000);
  });

  it.each([
    ['a huge sheet', '.a{color:red}'.repeat(20_000)],
    ['deep nesting', 'b{'.repeat(5000)],
    ['an endless color', `body{color:rgb(255.${'0'.repeat(400)},255,255)}`],
    ['many errors', `p{${'a b;'.repeat(20_000)}}`],
    ['selectors that multiply', '.a{& & & & & & & &{'.repeat(6)],
  ])('refuses %s, and says so', (_, sheet) => {
    expect(html(`<style>${sheet}</style>CANARY`).text).toMatch(/^\[The rest is left out[^\n]*$/);
  });

  it('stops, and says so, where a long color would be worked out for many elements', () => {
    const color = `${'color-mix(in srgb,'.repeat(8)}red${',red)'.repeat(8)}`;
    const { text } = html(`<style>body{--c:${color}}i{color:var(--c)}</style>Start${'<i></i>'.repeat(2000)}End`);
    expect(text).toMatch(/^Start\n\[The rest is left out[^\n]*$/);
  });

  it('is not upset by the styles of an earlier body', () => {
    html(`<p style="${'{'.repeat(60)}">`);
    expect(html('<p style="calc(1*,@media)}calc(">Seen').text).toBe('Seen');
  });

  it('never throws on a value', () => {
    const part = fc.constantFrom(
      ...'calc( min( clamp( color( rgb( oklch( srgb from ) , / * - 0 1px 1e999 % # none var(--a'.split(' '),
      ' ',
    );
    fc.assert(
      fc.property(fc.array(part), (parts) => {
        const value = parts.join('');
        expect(html(`<p style="color:${value}"><p style="font-size:${value}">x`).text).toBeTypeOf('string');
      }),
      { ...fuzz, numRuns: fuzz.numRuns * 10 },
    );
  });

  it('stops, and says so, where styles would take quadratic time', () => {
    const rules = Array.from({ length: 5000 }, (_, index) => `.a${index} *{display:none}`).join('');
    const { text } = html(`<style>${rules}</style>Start${'<div>'.repeat(5000)}<p class=a1><b>CANARY`);
    expect(text).toMatch(/^Start\n\[The rest is left out[^\n]*$/);
  });
});
