from tests.ordeal import FAULTS, Ordeal


def test_one_fault_of_each_kind_loses_and_doubles_nothing(tmp_path, smoke_clip, yard, burning_yard):
    with Ordeal(tmp_path, smoke_clip, yard, burning_yard, cameras=3) as ordeal:
        assert ordeal.run(FAULTS) == {}
    assert min(map(len, (ordeal.uploads, ordeal.labels, ordeal.fires))) >= 3
