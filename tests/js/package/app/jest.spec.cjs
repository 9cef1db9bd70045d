require("./jest-tests.cjs")(require("laneops").load);
