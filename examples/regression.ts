// Explains the prices of flats by their area and year of sale, and says how well: R², and each term's standard error.
import { load } from "laneops";

const ops = await load();

const squareMetres = [48, 55, 61, 70, 74, 83, 90, 102, 115, 128];
const years = [2016, 2023, 2018, 2021, 2015, 2024, 2019, 2017, 2022, 2020];
const prices = [151, 232, 205, 262, 224, 321, 296, 321, 402, 419];

// The columns need no centring or scaling.
const terms = ["constant", "per m²", "per year"];
const design = squareMetres.map((area, i) => [1, area, years[i]]);
const { x, rss, covariance } = ops.lstsq(design, prices, { covariance: true });

terms.forEach((term, i) => {
  const standardError = Math.sqrt(covariance.data[i * terms.length + i]);
  console.log(`${term}: ${x.data[i].toFixed(2)} ± ${standardError.toFixed(2)}`);
});
const totalSquares = ops.variance(prices).data[0] * prices.length;
console.log(`R² = ${(1 - rss.data[0] / totalSquares).toFixed(4)}`);
