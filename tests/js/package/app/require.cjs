const laneops = require("laneops");

import("./tour.js").then(async ({ tour }) => console.log(JSON.stringify(await tour(laneops, Number(process.argv[2])))));
