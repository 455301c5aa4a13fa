from setuptools import setup

setup(
    name="tussock_ros",
    version="0.2.0",
    packages=["tussock_ros"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/tussock_ros"]),
        ("share/tussock_ros", ["package.xml"]),
        ("share/tussock_ros/config", ["config/nav2.yaml", "config/tussock.rviz"]),
        ("share/tussock_ros/launch", ["launch/tussock.launch.xml"]),
    ],
    entry_points={"console_scripts": ["node = tussock_ros.node:main"]},
)
