import numpy as np
import pytest
from numpy.testing import assert_array_equal

from netinfer.data import Similarity, Table
from netinfer.errors import InputError
from netinfer.formats import read_any, read_groups, read_ids, read_node_data, read_pairs
from netinfer.formats.sheets import sheet


def test_a_table_too_large_for_the_memory_is_refused(write, monkeypatch):
    path = write("gene\ta\tb\ng1\t0.5\t1.5\ng2\t2.5\t0.1\n")
    monkeypatch.setattr(sheet, "_FEW_CELLS", 0)
    assert read_node_data(path).values.shape == (2, 2)
    monkeypatch.setenv("NETINFER_MEMORY_GB", "0.001")
    with pytest.raises(InputError, match="more than the free memory"):
        read_node_data(path)


def test_numbers_categories_and_annotations_are_told_apart(write):
    table = read_any(
        write(
            "gene\tSymbol\tentrez_id\theat\tplace\tstart\tfunction\n"
            "NA\tAbc1\t11\t0.5\tnucleus\t100\tbinds DNA\n"
            "0610007\tAbc2\t12\tn/a\tnucleus\t200\tbinds RNA\n"
            "nan\t\t13\t-2e1\tNA\t300\tunknown\n"
        )
    )
    assert table.ids == ("NA", "0610007", "nan")
    assert table.columns == ("heat",)
    assert_array_equal(table.values[:, 0], [0.5, np.nan, -20])
    assert table.categories == {"place": ("nucleus", "nucleus", "")}
    assert list(table.annotations) == ["name", "entrez_id", "start", "function"]
    assert table.annotations["name"] == ("Abc1", "Abc2", "")


@pytest.mark.parametrize(
    "content",
    [
        "gene,0,10\nP1,1.5,2\nP2,3,4\n",
        "orf\tx\ty\nP1\t1,5\t2\nP2\t3\t4\n",
        "id;x;y\nP1;1,500;2\nP2;3;4\n",
        "x y\nP1 1.5 2\nP2 3 4\n",
        "P1,1.5,2\nP2,3,4\n",
        ",gene,x,y\n0,P1,1.5,2\n1,P2,3,4\n",
        "gene,x,y\nP1,1.5,2\nP2,3,4\nP1,1.5,2\n",
        "gene,x,x\nP1,150%,2\nP2,3,4\n",
        "time,P1,P2\n0,1.5,3\n10,2,4\n",
        "Expression levels, 2024, final\n\ngene,x,y\nP1,1.5,2\nP2,3,4\n",
    ],
)
def test_layouts_of_one_table(write, content):
    table = read_node_data(write(content))
    assert table.ids == ("P1", "P2")
    assert_array_equal(table.values, [[1.5, 2], [3, 4]])


def test_a_similarity_matrix_is_put_in_one_order_and_mirrored(write):
    similarity = read_any(write(",B,A,C\nA,,1,\nB,1,0.2,\nC,0.4,0.3,1\n"))
    assert isinstance(similarity, Similarity)
    assert_array_equal(similarity.values, [[1, 0.2, 0.3], [0.2, 1, 0.4], [0.3, 0.4, 1]])


def test_distances_are_not_taken_for_similarities(write):
    assert isinstance(read_any(write(",A,B,C\nA,0,2,3\nB,2,0,4\nC,3,4,0\n")), Table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gene,x,y\nP1,1,2\n\nP2,3,high\nP3,5,6\n", "line 4: 'high' under 'y' is not a number"),
        ("gene,x\nP1,1\n,2\n", "line 3: the ID in column 1 is missing"),
        ("gene\tx\nP1\t1,234\nP2\t7\n", "line 2: '1,234' under 'x' could have a decimal comma"),
        ("gene,x,y\n", "no rows"),
        ("P1\nP2\n", "no data"),
    ],
)
def test_bad_tables(write, content, message):
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        read_node_data(write(content))


def test_groups(write):
    assert read_groups(write("gene,operon\nlacZ,lac\nlacY,lac\ncrp,\n")) == {"lacZ": "lac", "lacY": "lac"}
    assert read_groups(write("lacZ,1\nlacY,1\n")) == {"lacZ": "1", "lacY": "1"}
    with pytest.raises(InputError, match="line 2: 'lacZ' is already in the group 'lac'"):
        read_groups(write("lacZ,lac\nlacZ,ara\n"))


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("NA\n\n acetyl CoA \nNA\n", ["NA", "acetyl CoA"]),
        ("gene\ncrp\nfnr\n", ["crp", "fnr"]),
        ("crp, fnr, arcA", ["crp", "fnr", "arcA"]),
        ("SRC\n", ["SRC"]),
        ("SRC\nEGFR\n", ["SRC", "EGFR"]),
        ("TP53\n7157\n672\n", ["TP53", "7157", "672"]),
    ],
)
def test_id_lists(write, content, ids):
    assert read_ids(write(content)) == ids


def test_pair_lists(write):
    assert read_pairs(write("source\ttarget\tscore\nP1\tP2\t0.5\n")) == [("P1", "P2")]
    assert read_pairs(write("P1 P2")) == [("P1", "P2")]
